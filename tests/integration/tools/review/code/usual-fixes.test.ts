import { expect, it } from "vitest";
import { introduced } from "./scan.ts";

/** Each line that ends in a comment with a severity and a weakness must give that finding, and no other line any. */
async function expectMarked(files: Record<string, string[]>) {
  const marked = Object.entries(files).flatMap(([path, lines]) =>
    lines.flatMap((line, at) => {
      const [, finding] = /(?:\/\/|#|--) (\w+ [a-z-]+)( -->)?$/.exec(line) ?? [];
      return finding ? `${finding} ${path}:${at + 1}` : [];
    }),
  );
  const head = Object.fromEntries(Object.entries(files).map(([path, lines]) => [path, lines.join("\n")]));
  expect((await introduced({ head })).sort()).toEqual(marked.sort());
}

const route = (code: string, mark = "") => `app.get("/", (req, res) => { const v = req.query.v; ${code} }); ${mark}`;

it("tells the checks that JavaScript projects write from those that only look alike", async () => {
  const full = 'const p = path.resolve("/d", v);';
  await expectMarked({
    "app.js": [
      'const fs = require("fs"), path = require("path"), assert = require("assert"), cp = require("child_process");',
      'const HOSTS = ["a.example.com", "example.org"], BASES = ["https://a.example.com", "https://example.org"];',
      route('if (HOSTS.some((h) => new URL(v).hostname.endsWith("." + h))) fetch(v);'),
      route("if (HOSTS.some((h) => new URL(v).hostname.endsWith(h))) fetch(v);", "// high ssrf"),
      route('if (BASES.some((b) => v.startsWith(b + "/"))) fetch(v);'),
      route("if (BASES.some((b) => v.startsWith(b))) fetch(v);", "// high ssrf"),
      route(`${full} if (p.lastIndexOf("/d/", 0) === 0) fs.readFileSync(p);`),
      route(`${full} if (p.lastIndexOf("/d/") > 0) fs.readFileSync(p);`, "// high path-traversal"),
      route(`${full} if (p.substr(0, 3) === "/d/") fs.readFileSync(p);`),
      route('assert(!v.includes("..")); fs.readFileSync("/d/" + v);'),
      route('console.assert(!v.includes("..")); fs.readFileSync("/d/" + v);', "// high path-traversal"),
      route('res.send("<p>" + v.split("<").join("&lt;"));'),
      route('res.send("<p>" + v.split("\\n").join("<br>"));', "// high xss"),
      route('if (require("semver").valid(v)) cp.exec("git checkout v" + v);'),
      route(
        'let f; v.split(",").forEach((x) => { if (x) { f = x; return; } }); fs.rmSync(f);',
        "// high path-traversal",
      ),
    ],
    "Search.vue": [
      "<template><div>",
      `<p v-html="$t('nothing', { q: $route.query.q })" /> <!-- high xss -->`,
      `<p v-html="$t('nothing', { q: 1 })" />`,
      "</div></template>",
    ],
  });
});

it("reads a package that was compiled, and is quiet once its parameter is validated", async () => {
  await expectMarked({
    "package.json": ['{ "name": "tool", "version": "1.0.0", "main": "index.js" }'],
    "index.js": [
      'var _cp = _interopRequireDefault(require("child_process"));',
      "function _interopRequireDefault(o) { return o && o.__esModule ? o : { default: o }; }",
      'function _default(file) { (0, _cp.default.exec)("identify ".concat(file)); } // high command-injection',
      "exports.default = _default;",
      'exports.ping = function (o) { if (/[^\\w.]/.test(o.host)) return; _cp.default.exec("ping " + o.host); };',
      'exports.dig = function (o) { if (!o.host) return; _cp.default.exec("dig " + o.host); }; // high command-injection',
      'function kill(id) { if (isNaN(id)) throw new Error(); var line = "kill " + id; _cp.default.exec(line); }',
      'function stop(id, n) { if (isNaN(n)) return; _cp.default.exec("kill " + id); } // medium command-injection',
      'exports.trim = function (text) { return text.replace(/^\\s*|\\s*$/g, ""); }; // medium redos',
      'exports.trimOnce = function (text) { return text.replace(/^\\s*|\\s*$/, ""); };',
    ],
  });
});

it("runs a form's validators, and finds what Django and star imports leave unsaid", async () => {
  await expectMarked({
    "api.py": [
      "from django import forms",
      "from rest_framework import serializers",
      "def plain(name):",
      '    if ".." in name: raise ValueError()',
      "def short(name):",
      "    if len(name) > 80: raise ValueError()",
      "class Base(serializers.Serializer):",
      "    inherited = serializers.URLField()",
      "class Export(Base):",
      "    listed = serializers.URLField(validators=[plain])",
      "    limited = serializers.URLField(validators=[short])",
      "    vetted = serializers.CharField()",
      "    trimmed = serializers.CharField()",
      "    together = serializers.CharField()",
      "    def validate_vetted(self, value):",
      "        plain(value)",
      "        return value",
      "    def validate_trimmed(self, value):",
      "        return value.strip()",
      "    def validate(self, attrs):",
      '        plain(attrs["together"])',
      "        return attrs",
      "class Pick(forms.Form):",
      "    name = forms.CharField()",
      "    def clean_name(self):",
      '        open("/d/" + self.cleaned_data["name"]) # high path-traversal',
      '        plain(self.cleaned_data["name"])',
      '        return self.cleaned_data["name"]',
      "def export(request):",
      "    data = Export(data=request.data).validated_data",
      ...["listed", "vetted", "together"].map((name) => `    open("/d/" + data["${name}"])`),
      ...["limited", "trimmed", "inherited"].map((name) => `    open("/d/" + data["${name}"]) # high path-traversal`),
      '    open("/d/" + Pick(request.POST).cleaned_data["name"])',
    ],
    "star.py": [
      "from flask import *",
      "def download():",
      '    send_file("/d/" + request.args["f"]) # high path-traversal',
    ],
    "views.py": [
      "from django.db import models",
      "from django.views.generic import CreateView, DetailView",
      "class Note(models.Model):",
      "    title = models.CharField()",
      "class Add(CreateView):",
      "    model = Note",
      '    fields = ["title"]',
      "class Show(DetailView):",
      "    model = Note",
      "show = Show.as_view()",
    ],
    "templates/notes/note_detail.html": ["<h1>{{ note.title|safe }}</h1> <!-- high xss -->", "<p>{{ note.title }}</p>"],
  });
});
