import {
  anyArgument,
  isAnything,
  isBuilt,
  looksLikeSql,
  option,
  optionIs,
  programOf,
  runsSql,
  spelling,
  splicesValue,
} from "../../../analysis/conditions.ts";
import type { CallSite, Rule } from "../../../analysis/engine/model.ts";
import { concatenate } from "../../../analysis/engine/text.ts";
import { HOLE, shapeOf, type Value } from "../../../analysis/engine/values.ts";

const SPAWN =
  "child_process.{spawn,spawnSync,execFile,execFileSync} execa execa.{execa,execaSync} Bun.{spawn,spawnSync}";
const usesShell = (site: CallSite): boolean => Boolean(option(site, "shell")?.constant);
const queryText = (site: CallSite): Value | undefined => option(site, "text") ?? option(site, "sql");
const argumentsOf = ({ args: [, list] }: CallSite): Value[] => [
  ...(list?.items ?? []),
  ...(list?.element ? [list.element] : []),
];

function mongoFilter(site: CallSite): Value | undefined {
  const [filter] = site.args;
  const isMongo =
    /mongo|collection|(^|[\s$.])db\./i.test(spelling(site)) || /^\$?[A-Z]\w*\.\w+(One|Many)/.test(site.name);
  // Sequelize and TypeORM have methods of the same names, which take options.
  if (!isMongo || !filter || ["where", "include"].some((key) => filter.fields?.has(key))) return undefined;
  return outsideOperators(filter);
}

/** Below an operator such as `$eq`, input is only compared. */
const outsideOperators = (filter: Value | undefined): Value | undefined =>
  filter?.fields ? { ...filter, fields: new Map([...filter.fields].filter(([, field]) => !field.fields)) } : filter;

const HONO_VALIDATED = `\nimport { zValidator } from "@hono/zod-validator";\nimport { z } from "zod";\napp.post("/", zValidator("json", z.object({ sort: z.string(), size: z.number() })), `;

export const INJECTION_RULES: Rule[] = [
  {
    weakness: "sql-injection",
    fix: 'Keep the query constant and pass the value as a parameter: db.query("... WHERE name = $1", [name]). Pick a column or table name from a fixed list.',
    sinks: [
      {
        call: "*.{query,execute,exec,prepare,raw,unsafe}",
        when: (site) => runsSql(site) && !site.name.startsWith("child_process"),
        untraced: splicesValue,
      },
      {
        call: "*.{all,get,run,each,any,one,many,none,oneOrNone}",
        when: ({ args }) => looksLikeSql(args[0]),
        untraced: splicesValue,
      },
      { call: "*.{query,execute}", input: queryText, when: (site) => looksLikeSql(queryText(site)) },
      {
        call: "*.{$queryRawUnsafe,$executeRawUnsafe,whereRaw,orWhereRaw,havingRaw,orderByRaw,groupByRaw,joinRaw} sequelize*.literal drizzle-orm.sql.raw @prisma/client.Prisma.raw",
      },
      {
        call: "*.createQueryBuilder()*.{where,andWhere,orWhere,having,orderBy,addOrderBy}",
        when: ({ args }) => args[0]?.shape !== undefined,
      },
    ],
    fires: [
      "await pool.query(`SELECT * FROM users WHERE name = '${value}'`);",
      `let sql = "SELECT * FROM items WHERE 1 = 1";\nif (value) sql += " AND name = '" + value + "'";\ndb.prepare(sql).all();`,
      "const { name } = require('zod').z.object({ name: require('zod').z.string().min(1) }).parse(req.body);\ndb.query(`SELECT * FROM t WHERE name = '${name}'`);",
      `${HONO_VALIDATED}(c) => db.query("SELECT * FROM t ORDER BY " + c.req.valid("json").sort));`,
      "const { sort } = req.query;\nknex('users').orderByRaw(sort);",
      "pool.getConnection((error, link) => link.query('DELETE FROM t WHERE id = ' + req.params.id));",
      "\nimport { Hono } from 'hono';\nnew Hono().get('/:id', (c) => c.env.DB.prepare(`SELECT * FROM t WHERE id = ${c.req.param('id')}`));",
      "\nexport async function POST(request: Request) {\n  const { name } = await request.json();\n  await prisma.$queryRawUnsafe(`SELECT * FROM t WHERE name = '${name}'`);\n}",
      "\nfastify.get('/', async (request, reply) => db.query('SELECT * FROM t WHERE a = ' + request.query.a));",
    ],
    quiet: [
      `await pool.query("SELECT * FROM users WHERE name = $1", [value]);`,
      `await pool.query({ text: "SELECT * FROM users WHERE name = $1", values: [value] });`,
      "await sql`SELECT * FROM users WHERE name = ${value}`;",
      "await prisma.$queryRaw`SELECT * FROM users WHERE name = ${value}`;",
      "db.query(`SELECT * FROM users LIMIT ${Number(value)}`);",
      "const order = ['name', 'age'].includes(value) ? value : 'id';\ndb.query(`SELECT * FROM users ORDER BY ${order}`);",
      "db.query(`SELECT * FROM t WHERE id IN (${req.body.ids.map(() => '?').join(',')})`, req.body.ids);",
      "search.query(value);",
      "\napp.get('/:id', param('id').isInt(), (req, res) => db.query('SELECT * FROM t WHERE id = ' + req.params.id));",
      "\nconst schema = { params: { properties: { id: { type: 'integer' } } } };\nfastify.get('/:id', { schema }, (request, reply) => db.query('SELECT * FROM t WHERE id = ' + request.params.id));",
      `${HONO_VALIDATED}(c) => db.query("SELECT * FROM t LIMIT " + c.req.valid("json").size));`,
      "db.query('SELECT * FROM users WHERE name = ' + db.escape(value));",
      "const { z } = require('zod');\nconst { sort } = z.object({ sort: z.enum(['a', 'b']) }).parse(req.query);\ndb.query(`SELECT * FROM t ORDER BY ${sort}`);",
    ],
  },
  {
    weakness: "command-injection",
    fix: 'Run a fixed program with a list of arguments and no shell: execFile("ping", ["--", host]).',
    sinks: [
      { call: "child_process.{exec,execSync} shelljs.exec execa.{execaCommand,command}", untraced: isBuilt },
      { call: SPAWN, input: (site) => concatenate([...site.args.slice(0, 1), ...argumentsOf(site)]), when: usesShell },
      { call: SPAWN, input: (site) => programOf(site.args[0], argumentsOf(site)), when: (site) => !usesShell(site) },
    ],
    fires: [
      `require("child_process").exec("ping " + value);`,
      `const { exec } = require("node:child_process");\nawait require("util").promisify(exec)(\`ping \${value}\`);`,
      `require("child_process").spawn("ping", [value], { shell: true });`,
      `require("child_process").execFile("sh", ["-c", "echo " + value]);`,
    ],
    quiet: [
      `require("child_process").execFile("ping", ["-c", "1", value]);`,
      `/^(\\w+)$/.exec(value);`,
      `if (!/^[a-z0-9.]+$/.test(value)) return res.sendStatus(400);\nrequire("child_process").exec("ping " + value);`,
    ],
  },
  {
    weakness: "code-injection",
    fix: "Do not run input. Parse it with JSON.parse() or Number(), or look the action up in a fixed table.",
    sinks: [
      { call: "eval", untraced: isAnything },
      { call: "require import", when: ({ args }) => shapeOf(args[0]) === HOLE },
      { call: "Function", input: anyArgument },
      { call: "setTimeout setInterval", when: ({ args }) => /\(/.test(args[0]?.shape ?? "") },
      {
        call: "vm.{runInContext,runInNewContext,runInThisContext,compileFunction,Script} vm2.*().run mathjs.eval {notevil,safe-eval}",
      },
      { call: "record.$where=", input: ({ args }) => args[0] },
    ],
    fires: [
      "eval(value);",
      `new Function("a", "return " + value);`,
      `require("vm").runInNewContext(req.body.code);`,
      "users.find({ $where: `this.name == '${value}'` });",
    ],
    quiet: [
      "JSON.parse(value);",
      `eval("1 + 1");`,
      `redis.eval(SCRIPT, 1, value);`,
      `const note = "eval(value)"; // eval(value)`,
    ],
  },
  {
    weakness: "template-injection",
    fix: 'Keep the template constant and pass the value as data: ejs.render("Hello <%= name %>", { name }).',
    sinks: [
      {
        call: "{ejs,pug,jade}.{render,compile} handlebars.compile nunjucks.{renderString,compile} {lodash,underscore,dot}.template",
      },
    ],
    fires: [`require("ejs").render("<p>" + value + "</p>");`],
    quiet: [`require("ejs").render("<p><%= name %></p>", { name: value });`, `res.render("page", { name: value });`],
  },
  {
    weakness: "unsafe-deserialization",
    fix: "Read untrusted data with JSON.parse().",
    sinks: [{ call: "{node-serialize,serialize-to-js}.{unserialize,deserialize} funcster.deepDeserialize cryo.parse" }],
    fires: [`require("node-serialize").unserialize(Buffer.from(req.cookies.profile, "base64").toString());`],
    quiet: ["JSON.parse(req.cookies.profile);"],
  },
  {
    weakness: "nosql-injection",
    fix: "Make the value text first, as in { name: String(name) }, or compare with { $eq: name }.",
    sinks: [
      {
        call: "*.{find,findOne,findOneAndUpdate,findOneAndDelete,update,updateOne,updateMany,remove,deleteOne,deleteMany,countDocuments}",
        input: mongoFilter,
      },
      { call: "record.$match=", input: ({ args }) => outsideOperators(args[0]) },
    ],
    fires: [
      `db.collection("users").findOne({ name: req.body.name, password: req.body.password });`,
      `require("mongoose").model("User").find(req.query);`,
    ],
    quiet: [
      `db.collection("users").findOne({ name: String(req.body.name) });`,
      `db.collection("users").findOne({ name: { $eq: value } });`,
      `db.collection("users").findOne({ name: req.params.name });`,
      `if (typeof value !== "string") return;\ndb.collection("users").findOne({ name: value });`,
      `\nconst guard = (run) => (a, b, next) => run(a, b).catch(next);\nconst login = guard((req, res) => db.users.findOne({ name: req.body.name }));\nrouter.post("/login", validate(rules), login);`,
      `db.User.findOne({ where: { name: value } });`,
      `Answer.findOne({ include: [{ model: User, where: { name: value } }] });`,
    ],
  },
  {
    weakness: "ldap-injection",
    fix: "Build the filter from objects, such as new EqualityFilter({ attribute, value }), which escape the value.",
    sinks: [
      {
        call: "*.search",
        input: (site) => option(site, "filter"),
        when: (site) => /^\(.*=/.test(shapeOf(option(site, "filter"))),
      },
    ],
    fires: ["client.search('ou=people', { filter: `(uid=${value})` });"],
    quiet: ["client.search('ou=people', { filter: '(uid=admin)', attributes: [value] });"],
  },
  {
    weakness: "xpath-injection",
    fix: 'Use an XPath variable: xpath.parse("//user[@name=$name]").select({ node, variables: { name } }).',
    sinks: [{ call: "xpath.{select,select1,evaluate,parse}" }],
    fires: ["require('xpath').select(`//user[@name='${value}']`, doc);"],
    quiet: ["require('xpath').select('//user', value);"],
  },
  {
    weakness: "xxe",
    fix: "Drop noent: true, so that entities are not loaded.",
    sinks: [{ call: "{libxmljs,libxmljs2}.{parseXml,parseXmlString}", when: optionIs("noent", true) }],
    fires: ["require('libxmljs').parseXml(req.body, { noent: true });"],
    quiet: ["require('libxmljs').parseXml(req.body);"],
  },
  {
    weakness: "prototype-pollution",
    fix: 'Refuse the keys "__proto__" and "constructor", or keep the data in a Map or an Object.create(null).',
    sinks: [
      {
        call: "*.[]=",
        input: ({ receiver }) => ({ taints: receiver?.taints }),
        when: ({ args: [, key] }) => key?.taints !== undefined,
      },
    ],
    fires: [
      "settings[req.body.section][req.body.key] = req.body.value;",
      "function merge(to, from) {\n  for (const key in from) {\n    if (typeof from[key] === 'object') merge(to[key], from[key]);\n    else to[key] = from[key];\n  }\n}\nmerge({}, req.body);",
    ],
    quiet: [
      "counts[value] = 1;",
      "if (value === '__proto__') return;\nsettings[value][req.body.key] = 1;",
      "const all = Object.create(null);\nall[value][req.body.key] = 1;",
    ],
  },
];
