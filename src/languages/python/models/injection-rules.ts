import {
  isAnything,
  isBuilt,
  isMarked,
  option,
  optionIs,
  programOf,
  runsSql,
  spelling,
  splicesValue,
} from "../../../analysis/conditions.ts";
import type { CallSite, Rule } from "../../../analysis/engine/model.ts";
import { HOLE, shapeOf, type Value } from "../../../analysis/engine/values.ts";

const SUBPROCESS = "subprocess.{run,call,check_call,check_output,Popen}";
const usesShell = optionIs("shell", true, 1);
const commandOf = (site: CallSite): Value | undefined => site.args[0] ?? option(site, "args");
const isSafeLoader = (site: CallSite): boolean =>
  /(Safe|Base)Loader$/.test((option(site, "Loader") ?? site.args[1])?.name ?? "") ||
  (option(site, "Loader") ?? site.args[1])?.class !== undefined;
const isMongo = (site: CallSite): boolean => /mongo|motor|collection|(^|[\s$.])db\./i.test(spelling(site));

export const INJECTION_RULES: Rule[] = [
  {
    weakness: "sql-injection",
    fix: 'Keep the query constant and pass the value as a parameter: cursor.execute("... WHERE name = %s", (name,)). Pick a column or table name from a fixed list.',
    sinks: [
      {
        call: "*.{execute,executemany,executescript,exec_driver_sql,execute_sql,fetch,fetchrow,fetchval,fetch_all,fetch_one}",
        input: [0, "query"],
        when: runsSql,
        untraced: splicesValue,
      },
      {
        call: "{sqlalchemy,sqlalchemy.sql,sqlmodel}.text flask_sqlalchemy.SQLAlchemy().text pandas.{read_sql,read_sql_query} *.objects*.raw django.db.*.RawSQL",
        untraced: splicesValue,
      },
      {
        call: "*.extra",
        input: (site) => ({
          items: ["where", "select", "order_by", "tables"].flatMap((name) => option(site, name) ?? []),
        }),
      },
    ],
    fires: [
      `cursor.execute("SELECT * FROM users WHERE name = '%s'" % value)`,
      `query = f"SELECT * FROM users WHERE name = '{value}'"\nget_db().cursor().execute(query)`,
      `parts = ["SELECT * FROM t WHERE 1 = 1"]\nparts.append("AND a = " + value)\nconn.execute(" ".join(parts))`,
      `from sqlalchemy import text as sql\nsession.execute(sql("SELECT * FROM t ORDER BY {}".format(value)))`,
      `\nfrom django import forms\nclass Search(forms.Form):\n    name = forms.CharField()\ndef search(request):\n    form = Search(request.GET)\n    cursor.execute("SELECT * FROM t ORDER BY " + form.cleaned_data["name"])`,
      `class Query:\n    def __init__(self, name):\n        self.name = name\n    @property\n    def text(self):\n        return "SELECT * FROM t ORDER BY " + self.name\ncursor.execute(Query(value).text)`,
      `\nfrom fastapi import APIRouter\nclass Page(BaseModel):\n    sort: str = "id"\n@APIRouter().post("/")\ndef page(page: Page):\n    db.execute(f"SELECT * FROM t ORDER BY {page.sort}")`,
      `User.objects.raw("SELECT * FROM users WHERE id = " + value)`,
      `\ndef search(request):\n    Item.objects.filter(live=True).extra(where=["name = '%s'" % request.GET["q"]])`,
      `\nfrom fastapi import FastAPI\napp = FastAPI()\n@app.get("/items")\nasync def items(name: str):\n    await conn.fetch(f"SELECT * FROM items WHERE name = '{name}'")`,
    ],
    quiet: [
      `cursor.execute("SELECT * FROM users WHERE name = %s", (value,))`,
      `cursor.execute(f"SELECT * FROM users WHERE id = {int(value)}")`,
      `cursor.execute("SELECT * FROM users WHERE id = %d" % value)`,
      `if value not in ("name", "age"):\n    abort(400)\ncursor.execute(f"SELECT * FROM users ORDER BY {value}")`,
      `column = {"n": "name", "a": "age"}.get(value, "id")\ncursor.execute(f"SELECT * FROM users ORDER BY {column}")`,
      `marks = ",".join("?" for _ in value.split(","))\ncursor.execute(f"SELECT * FROM t WHERE id IN ({marks})", value.split(","))`,
      `flash(f"Select a size from the {value} range")`,
      `# cursor.execute("SELECT * FROM t WHERE a = " + value)\nnote = "never call cursor.execute(query + value)"`,
      `workflow.execute(value)`,
      `if value and value not in COLUMNS:\n    abort(400)\ncursor.execute(f"SELECT * FROM users ORDER BY {value}")`,
      `\nfrom typing import Literal, Optional\nfrom fastapi import APIRouter\nclass Page(BaseModel):\n    size: Optional[int] = 10\n    sort: Literal["a", "b"]\n@APIRouter().post("/")\ndef page(page: Page):\n    db.execute(f"SELECT * FROM t ORDER BY {page.sort} LIMIT {page.size}")`,
      `\nfrom django import forms\nclass Search(forms.Form):\n    age = forms.IntegerField()\ndef search(request):\n    form = Search(request.GET)\n    cursor.execute("SELECT * FROM t WHERE age = %s" % form.cleaned_data["age"])`,
      `\nfrom fastapi import FastAPI\napp = FastAPI()\n@app.get("/items/{number}")\ndef item(number: int):\n    db.execute(f"SELECT * FROM items WHERE id = {number}")`,
    ],
  },
  {
    weakness: "command-injection",
    fix: 'Run a fixed program with a list of arguments and no shell: subprocess.run(["ping", "--", host]). Where a shell is needed, wrap the value in shlex.quote().',
    sinks: [
      {
        call: "os.{system,popen} subprocess.{getoutput,getstatusoutput} asyncio.create_subprocess_shell *.exec_command",
        untraced: isBuilt,
      },
      {
        call: SUBPROCESS,
        input: (site) => commandOf(site)?.items?.[0] ?? commandOf(site),
        when: usesShell,
        untraced: isBuilt,
      },
      { call: SUBPROCESS, input: (site) => programOf(commandOf(site)), when: (site) => !usesShell(site) },
      {
        call: "asyncio.create_subprocess_exec os.{execl,execlp,execv,execvp}",
        input: ({ args }) => programOf(args[0], args.slice(1)),
      },
    ],
    fires: [
      `import os\nos.system("ping " + value)`,
      `from subprocess import check_output as run\nrun(f"ping {value}", shell=True)`,
      `import subprocess\nsubprocess.run(["sh", "-c", f"echo {value}"])`,
      `import subprocess\nsubprocess.Popen(value.split())`,
      `import html, os\nos.popen("ls " + html.escape(value))`,
    ],
    quiet: [
      `import subprocess\nsubprocess.run(["ping", "-c", "1", value])`,
      `import os, shlex\nos.system("ping " + shlex.quote(value))`,
      `import os, re\nif not re.fullmatch(r"[a-z0-9.]+", value):\n    raise ValueError(value)\nos.system("ping " + value)`,
      `import os\nos.system("uptime")`,
    ],
  },
  {
    weakness: "code-injection",
    fix: "Do not run input. Parse it with json.loads() or ast.literal_eval(), or look the action up in a fixed dictionary.",
    sinks: [
      { call: "eval", untraced: isAnything },
      { call: "exec", untraced: isBuilt },
      { call: "record.$where=" },
      { call: "__import__ importlib.import_module", when: ({ args }) => shapeOf(args[0]) === HOLE },
      { call: "compile pandas.eval PIL.ImageMath.{eval,unsafe_eval}" },
    ],
    fires: [`eval(value)`, `exec("total = " + value)`, `import base64\neval(base64.b64decode(value).decode())`],
    quiet: [
      `import ast\nast.literal_eval(value)`,
      `eval("1 + 1")`,
      `model.eval(value)`,
      `import re\nre.compile(value)`,
      `if value.isdigit():\n    eval(value)`,
    ],
  },
  {
    weakness: "template-injection",
    fix: 'Keep the template constant and pass the value as a variable: render_template_string("Hello {{ name }}", name=name).',
    sinks: [
      {
        call: "{flask,quart}.render_template_string {jinja2,django.template,mako.template,tornado.template}.Template jinja2.*.from_string flask.*.from_string django.template.*.from_string",
        input: [0, "source"],
      },
    ],
    fires: [
      `from flask import render_template_string\nrender_template_string("<p>" + value + "</p>")`,
      `import jinja2\njinja2.Environment().from_string(value)`,
    ],
    quiet: [
      `from flask import render_template_string\nrender_template_string("<p>{{ name }}</p>", name=value)`,
      `import string\nstring.Template(value)`,
    ],
  },
  {
    weakness: "unsafe-deserialization",
    fix: "Read untrusted data with json.loads() or yaml.safe_load().",
    sinks: [
      {
        call: "{pickle,cPickle,_pickle,dill,cloudpickle,marshal}.{loads,load} jsonpickle.decode joblib.load pandas.read_pickle yaml.{unsafe_load,unsafe_load_all}",
      },
      { call: "numpy.load", when: optionIs("allow_pickle", true) },
      { call: "torch.load", when: optionIs("weights_only", false) },
      { call: "yaml.{load,load_all}", when: (site) => !isSafeLoader(site) },
    ],
    fires: [
      `import base64, pickle\npickle.loads(base64.b64decode(value))`,
      `import yaml\nyaml.load(request.data, Loader=yaml.Loader)`,
      `import pickle\npickle.load(request.files["model"])`,
    ],
    quiet: [
      `import yaml\nyaml.load(value, Loader=yaml.SafeLoader)`,
      `import json\njson.loads(value)`,
      `import pickle\npickle.loads(cache.get(value))`,
    ],
  },
  {
    weakness: "nosql-injection",
    fix: 'Make the value text first, as in {"name": str(name)}, or compare with {"$eq": name}. Never build $where from input.',
    sinks: [
      {
        call: "*.{find,find_one,find_one_and_update,find_one_and_delete,update_one,update_many,delete_one,delete_many,count_documents}",
        when: isMongo,
      },
    ],
    fires: [`db.users.find_one({"name": request.json["name"]})`, `import json\ncollection.find(json.loads(value))`],
    quiet: [
      `db.users.find_one({"name": value})`,
      `db.users.find_one({"name": str(request.json["name"])})`,
      `"abc".find(request.json["name"])`,
    ],
  },
  {
    weakness: "ldap-injection",
    fix: "Pass the value through escape_filter_chars() before it goes into the filter.",
    sinks: [
      { call: "*.{search_s,search_st,search_ext_s}", input: [2, "filterstr"] },
      {
        call: "*.search",
        input: [1, "search_filter"],
        when: (site) =>
          /ldap/i.test(spelling(site)) ||
          (/^\(.*=/.test((site.args[1] ?? option(site, "search_filter"))?.shape ?? "") && site.name !== "re.search"),
      },
    ],
    fires: [`conn.search("ou=people", f"(uid={value})")`, `conn.search_s("ou=people", 2, "(uid=" + value + ")")`],
    quiet: [
      `from ldap3.utils.conv import escape_filter_chars\nconn.search("ou=people", f"(uid={escape_filter_chars(value)})")`,
      `import re\nre.search("a+", value)`,
    ],
  },
  {
    weakness: "xpath-injection",
    fix: 'Use an XPath variable: tree.xpath("//user[@name=$name]", name=name).',
    sinks: [
      {
        call: "*.xpath lxml.etree.{XPath,ETXPath} {lxml.etree,xml.etree.ElementTree}.*().{find,findall,findtext,iterfind}",
      },
      { call: "elementpath.select", input: [1, "path"] },
    ],
    fires: [`tree.xpath(f"//user[@name='{value}']")`],
    quiet: [
      `tree.xpath("//user[@name=$name]", name=value)`,
      `if "'" in value:\n    abort(400)\ntree.xpath(f"//user[@name='{value}']")`,
    ],
  },
  {
    weakness: "xxe",
    fix: "Leave external entities off (resolve_entities=False), or parse with defusedxml.",
    sinks: [
      {
        call: "lxml.etree.{fromstring,parse,XML} xml.dom.{minidom,pulldom}.{parse,parseString}",
        when: (site) => isMarked(site.args[1] ?? option(site, "parser"), "entities"),
      },
      { call: "*.{parse,feed}", when: ({ receiver }) => isMarked(receiver, "entities") },
    ],
    fires: [
      `from lxml import etree\netree.fromstring(request.data, etree.XMLParser(resolve_entities=True))`,
      `import xml.sax\nparser = xml.sax.make_parser()\nparser.setFeature(xml.sax.handler.feature_external_ges, True)\nparser.parse(request.stream)`,
    ],
    quiet: [
      `from lxml import etree\netree.fromstring(request.data, etree.XMLParser(resolve_entities=False))`,
      `import xml.sax\nxml.sax.make_parser().parse(request.stream)`,
    ],
  },
];
