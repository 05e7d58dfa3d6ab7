import { argumentMatches, asPage, hasMarkup, isMarked, option } from "../../../analysis/conditions.ts";
import type { CallSite, Rule } from "../../../analysis/engine/model.ts";
import { shapeOf, type Value } from "../../../analysis/engine/values.ts";

const page = ({ args }: CallSite): Value | undefined => asPage(args[0]);
const urlOf = (site: CallSite): Value | undefined =>
  site.args[0]?.fields ? (option(site, "url") ?? option(site, "hostname") ?? option(site, "host")) : site.args[0];

function declaresHtml(site: CallSite): boolean {
  const headers = option(site, "headers")?.fields;
  return /html/.test(shapeOf(headers?.get("Content-Type") ?? headers?.get("content-type")));
}

export const WEB_RULES: Rule[] = [
  {
    weakness: "path-traversal",
    fix: "Keep only path.basename(name), or resolve the path and check that it starts with the folder and a separator. With Express, pass sendFile a root.",
    sinks: [
      {
        call: "fs.{readFile,writeFile,appendFile,unlink,rm,rmdir,mkdir,readdir,open}{,Sync} fs.{createReadStream,createWriteStream,remove,outputFile} Bun.{file,write} Deno.{readFile,readTextFile,writeFile,writeTextFile,remove,open} request.files*.mv",
      },
      { call: "fs.{rename,copyFile,cp}{,Sync}", input: ({ args }) => ({ items: args.slice(0, 2) }) },
      { call: "response.{sendFile,download}", when: (site) => !option(site, "root") },
    ],
    fires: [
      `require("fs").readFileSync("/srv/" + value);`,
      `res.sendFile(require("path").join(__dirname, "files", req.params.name));`,
    ],
    quiet: [
      `res.sendFile(value, { root: "/srv" });`,
      `require("fs").readFileSync("/srv/" + require("path").basename(value));`,
      `const file = require("path").resolve(ROOT, value);\nif (!file.startsWith(ROOT + "/")) return res.sendStatus(403);\nres.sendFile(file);`,
      `require("fs").writeFileSync("/srv/note.txt", value);`,
      `require("fs").unlinkSync(req.file.path);`,
    ],
  },
  {
    weakness: "ssrf",
    fix: "Fix the scheme and host in code, or check new URL(url).hostname against a list of allowed hosts.",
    sinks: [
      {
        call: "{fetch,node-fetch,axios,got,needle,ky} {puppeteer,playwright}*.goto {axios,got,needle,ky,superagent}.{get,post,put,patch,delete,head,request} {http,https}.{get,request} undici.{fetch,request}",
        input: urlOf,
      },
    ],
    fires: [
      "await fetch(value);",
      "\nexport const GET = (request) => fetch(new URL(request.url).searchParams.get('url'));",
      "require('axios')({ url: `http://${value}/status` });",
    ],
    quiet: [
      "await fetch(`https://api.example.com/users/${value}`);",
      "await fetch(`${process.env.API}/users/${value}`);",
      "await fetch(HOOK, { method: 'POST', body: value });",
      "if (!HOSTS.has(new URL(value).hostname)) return;\nawait fetch(value);",
    ],
  },
  {
    weakness: "xss",
    fix: "Escape the value (escape-html), render it through a template that does, or send JSON. In a page, set textContent.",
    sinks: [
      { call: "response.send", input: page, when: ({ receiver }) => !isMarked(receiver, "not html") },
      {
        call: "response.{write,end}",
        input: page,
        when: (site) =>
          isMarked(site.receiver, "html") || (hasMarkup(site.args[0]) && !isMarked(site.receiver, "not html")),
      },
      { call: "reply.send", input: page, when: ({ receiver }) => isMarked(receiver, "html") },
      {
        call: "{context,maybeContext}.html hono/html.raw document.{write,writeln} *.{innerHTML=,outerHTML=} record.__html=",
        input: page,
      },
      { call: "{context,maybeContext}.body=", input: page, when: ({ args }) => /^\s*</.test(shapeOf(args[0])) },
      { call: "{$,jQuery,jquery}().{html,append,prepend}", input: page },
      { call: "*.insertAdjacentHTML", input: [1] },
      { call: "{Response,next/server.NextResponse}", input: page, when: declaresHtml },
    ],
    fires: [
      "res.status(404).send(`<p>No ${value}</p>`);",
      "\napp.get('/', (request, reply) => reply.type('text/html').send('<p>' + request.query.name));",
      "\napp.get('/', (c) => c.html(`<p>${c.req.query('name')}</p>`));",
      "\nexport default function Page({ searchParams }) {\n  return <p dangerouslySetInnerHTML={{ __html: searchParams.note }} />;\n}",
      "\ndocument.querySelector('p').innerHTML = decodeURIComponent(location.hash.slice(1));",
    ],
    quiet: [
      "res.json({ name: value });",
      "res.send({ name: value });",
      "res.send(req.body);",
      "res.type('text/plain').send(value);",
      "res.send(`<p>${require('escape-html')(value)}</p>`);",
      "res.send(`<p>${value.replace(/[&<>\"']/g, (sign) => ENTITIES[sign])}</p>`);",
      "\napp.get('/', (request, reply) => reply.send('Hello ' + request.query.name));",
      "\napp.get('/', (c) => c.html(html`<p>${c.req.query('name')}</p>`));",
      "\napp.get('/', (c) => c.html(<p>{c.req.query('name')}</p>));",
    ],
  },
  {
    weakness: "open-redirect",
    fix: "Redirect to a fixed path, or check new URL(target, origin).origin against your own origin first.",
    sinks: [
      {
        call: "{response,reply}.redirect response.location",
        input: ({ args }) => (typeof args[0]?.constant === "number" ? args[1] : args[0]),
      },
      {
        call: "{context,maybeContext,Response,next/navigation,next/server.NextResponse}.redirect location.{href=,assign,replace} {window,document}.location= {next/navigation,next/router}.useRouter().{push,replace}",
      },
      { call: "{response,reply,context}.{set,header,setHeader}", input: [1], when: argumentMatches(0, /^location$/i) },
      { call: "response.writeHead", input: (site) => option(site, "Location") ?? option(site, "location") },
    ],
    fires: ["res.redirect(302, value || '/');"],
    quiet: [
      "res.redirect('/items/' + value);",
      "res.redirect(req.originalUrl);",
      "if (value.startsWith('/') && !value.startsWith('//')) res.redirect(value);",
    ],
  },
];
