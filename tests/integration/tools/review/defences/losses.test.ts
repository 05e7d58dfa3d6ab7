import { describe, expect, it } from "vitest";
import { scanDefences } from "../../../../../src/tools/review/defences/index.ts";
import type { ScanFinding } from "../../../../../src/tools/review/scanner.ts";
import { toolContext } from "../../../../support/context.ts";
import { type Files, tempRepo } from "../../../../support/repo.ts";
import { listed, review } from "../../../../support/review/support.ts";

/** Both sides of a file, from its lines as a diff marks them. */
const side = (diff: string, other: string) =>
  `${diff
    .split("\n")
    .filter((line) => line && !line.startsWith(other))
    .map((line) => line.replace(/^[-+]/, ""))
    .join("\n")}\n`;
const sides = (diffs: Record<string, string>, unchanged: Files = {}) => {
  const of = (other: string) =>
    Object.fromEntries(Object.entries(diffs).map(([path, diff]) => [path, side(diff, other)]));
  return { base: { ...unchanged, ...of("+") }, head: of("-") };
};
async function scan(files: { base: Files; head: Files }) {
  const context = await toolContext(tempRepo(files));
  return (await scanDefences(context, await context.workspace.changes())).findings;
}
const brief = (findings: ScanFinding[]) => findings.map(({ severity, cwe }) => `${severity} ${cwe?.slice(4)}`).join();

type Case = [name: string, extension: string, expected: string, diff: string];

const LOST: Case[] = [
  [
    "a test before a result",
    "java",
    "high 22",
    `
class Folder {
  File child(String name) {
    File found = new File(root, name);
-    if (name.contains("..")) throw new IllegalArgumentException(name);
    return found;
  }
}`,
  ],
  [
    "a library's escape",
    "py",
    "high 79",
    `
import html
def card(name):
-    return "<b>" + html.escape(name) + "</b>"
+    return "<b>" + name + "</b>"`,
  ],
  [
    "an own escape, known by what it does",
    "js",
    "high 79",
    `
const tidy = (text) => text.replace(/</g, "&lt;");
function row(user) {
-  return \`<td>\${tidy(user.name)}</td>\`;
+  return \`<td>\${user.name}</td>\`;
}`,
  ],
  [
    "one link of an escape",
    "js",
    "high 79",
    `
function escapeAttribute(text) {
-  return text.replace(/&/g, "&amp;").replace(/"/g, "&quot;");
+  return text.replace(/&/g, "&amp;");
}`,
  ],
  [
    "an entry of an escape's table",
    "js",
    "high 79",
    `
-const ENTITIES = { "<": "&lt;", "'": "&#39;" };
+const ENTITIES = { "<": "&lt;" };`,
  ],
  [
    "a name that nothing bears out",
    "js",
    "medium 79",
    `
function keep(note, text) {
-  note.body = tools.sanitizeHtml(text);
+  note.body = text;
}`,
  ],
  [
    "text that becomes markup",
    "js",
    "high 79",
    `
function show(box, title) {
-  box.textContent = title;
+  box.innerHTML = title;
}`,
  ],
  [
    "a test of a resolved path",
    "java",
    "high 22",
    `
class Store {
  InputStream open(File root, String name) throws IOException {
    File file = new File(root, name);
-    if (!file.getCanonicalPath().startsWith(root.getCanonicalPath())) throw new IOException(name);
    return new FileInputStream(file);
  }
}`,
  ],
  [
    "a weaker test in its place",
    "py",
    "high 22",
    `
def read(name):
-    if ".." in name:
+    if name.startswith(".."):
        raise ValueError(name)
    return open("/srv/" + name).read()`,
  ],
  [
    "a test of an address",
    "go",
    "high 918",
    `
package feed
import ("errors"; "net"; "net/http")
func Load(host string) (*http.Response, error) {
-  if net.ParseIP(host).IsLoopback() { return nil, errors.New("refused") }
  return http.Get("http://" + host)
}`,
  ],
  [
    "a condition inside a validator",
    "py",
    "high 601",
    `
from urllib.parse import urlparse
def is_safe_redirect(target):
    parts = urlparse(target)
-    if parts.netloc:
-        return False
    return parts.scheme == ""`,
  ],
  [
    "a bound parameter",
    "py",
    "high 89",
    `
def by_title(cursor, title):
-    cursor.execute("SELECT * FROM books WHERE title = %s", (title,))
+    cursor.execute(f"SELECT * FROM books WHERE title = '{title}'")`,
  ],
  [
    "a list of arguments",
    "js",
    "high 78",
    `
const cp = require("child_process");
function count(file) {
-  cp.execFile("wc", [file]);
+  cp.exec("wc " + file);
}`,
  ],
  [
    "the end of a program's options",
    "go",
    "high 88",
    `
package vcs
import "os/exec"
func Log(ref string) error {
-  return exec.Command("git", "log", "--", ref).Run()
+  return exec.Command("git", "log", ref).Run()
}`,
  ],
  [
    "a safe loader",
    "py",
    "high 502",
    `
import yaml
def settings(text):
-    return yaml.safe_load(text)
+    return yaml.load(text)`,
  ],
  [
    "a parser's option",
    "java",
    "high 611",
    `
class Feeds {
  Document parse(InputStream in) throws Exception {
    DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
-    factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
    return factory.newDocumentBuilder().parse(in);
  }
}`,
  ],
  [
    "a guard against __proto__",
    "ts",
    "high 1321",
    `
export function merge(to: any, from: any) {
  for (const key of Object.keys(from)) {
-    if (key === "__proto__") continue;
    to[key] = from[key];
  }
}`,
  ],
  [
    "a permission check",
    "js",
    "high 862",
    `
async function removePost(uid, pid) {
-  const canDelete = await rights.posts(pid, uid);
-  if (!canDelete) throw new Error("forbidden");
  await posts.purge(pid);
}`,
  ],
  [
    "a filter by owner",
    "py",
    "high 639",
    `
def note(request, pk):
-    return Note.objects.get(pk=pk, owner=request.user)
+    return Note.objects.get(pk=pk)`,
  ],
  [
    "a filter in SQL",
    "go",
    "high 639",
    `
package store
func (s *Store) Remove(tenantID, id int64) {
-  s.db.Exec("DELETE FROM notes WHERE id = $1 AND tenant_id = $2", id, tenantID)
+  s.db.Exec("DELETE FROM notes WHERE id = $1", id)
}`,
  ],
  [
    "a method that a framework calls",
    "py",
    "high 639",
    `
class Invoices(ModelViewSet):
    queryset = Invoice.objects.all()
-    def get_queryset(self):
-        return self.queryset.filter(account=self.request.user.account)`,
  ],
  [
    "a route's CSRF check",
    "js",
    "high 352",
    `
const { verifyCsrf } = require("./tokens");
-app.post("/pay", verifyCsrf, pay);
+app.post("/pay", pay);`,
  ],
  [
    "a signature check",
    "py",
    "high 347",
    `
import hmac
def hook(body, given):
-    if not hmac.compare_digest(sign(body), given):
-        raise ValueError("invalid signature")
    deploy(body)`,
  ],
  [
    "chosen fields",
    "js",
    "high 915",
    `
function edit(req) {
-  return User.update({ name: req.body.name });
+  return User.update(req.body);
}`,
  ],
  [
    "a test that the work stood inside",
    "py",
    "high 918",
    `
import requests
from helpers import validate_target
def grab(request):
    url = request.data["url"]
-    if validate_target(url):
-        return requests.get(url).content
+    return requests.get(url).content`,
  ],
  [
    "a whole call of filter",
    "py",
    "high 639",
    `
class Books(ViewSet):
    def get_queryset(self):
-        return self.queryset.filter(Q(created_by=self.request.user) | Q(shared=self.request.user)).distinct()
+        return self.queryset.distinct()`,
  ],
  [
    "a list of allowed columns",
    "py",
    "high 89",
    `
def ordered(cursor, column):
-    if column not in COLUMNS:
-        column = "id"
    cursor.execute("SELECT * FROM t ORDER BY " + column)`,
  ],
  [
    "a sandbox",
    "py",
    "high 1336",
    `
-from jinja2.sandbox import SandboxedEnvironment
+from jinja2 import Template
def fill(text, data):
-    return SandboxedEnvironment().from_string(text).render(data)
+    return Template(text).render(data)`,
  ],
  [
    "a file name's last part",
    "py",
    "high 22",
    `
import os
def keep(upload):
-    name = os.path.basename(upload.name)
+    name = upload.name
    with open(os.path.join(ROOT, name), "wb") as out:
        out.write(upload.read())`,
  ],
  [
    "an escape of a field in place",
    "js",
    "high 79",
    `
const validator = require("validator");
function rows(items) {
  items.forEach((item) => {
-    item.note = validator.escape(String(item.note));
    item.when = iso(item.time);
  });
  return items;
}`,
  ],
  [
    "an anchored pattern",
    "js",
    "high 78",
    `
const { exec } = require("child_process");
function ping(host) {
-  if (!/^[\\w.-]+$/.test(host)) return;
  exec("ping " + host);
}`,
  ],
  [
    "a login's state",
    "js",
    "high 352",
    `
function callback(req, res) {
-  if (req.query.state !== req.session.state) return res.sendStatus(403);
  login(req);
}`,
  ],
  [
    "a link of a query",
    "go",
    "high 639",
    `
package a
func Get(db *gorm.DB, id, userID int) {
-  db.Where("id = ?", id).Where("user_id = ?", userID).First(&row)
+  db.Where("id = ?", id).First(&row)
}`,
  ],
  [
    "a test of a redirect's host",
    "go",
    "high 601",
    `
package a
func After(w http.ResponseWriter, r *http.Request, to string) {
-  u, err := url.Parse(to)
-  if err != nil || u.Host != "" { to = "/" }
  http.Redirect(w, r, to, 302)
}`,
  ],
  [
    "a lookup by owner",
    "java",
    "high 639",
    `
class S {
  Order one(Long id, User user) {
-    return orders.findByIdAndOwner(id, user);
+    return orders.findById(id);
  }
}`,
  ],
  [
    "a safe constructor",
    "java",
    "high 502",
    `
class Y {
  Object read(String s) {
-    Yaml yaml = new Yaml(new SafeConstructor());
+    Yaml yaml = new Yaml();
    return yaml.load(s);
  }
}`,
  ],
  [
    "a prepared statement",
    "java",
    "high 89",
    `
class Q {
  void find(Connection c, String n) throws Exception {
-    PreparedStatement s = c.prepareStatement("SELECT * FROM u WHERE n = ?");
-    s.setString(1, n);
-    s.executeQuery();
+    c.createStatement().executeQuery("SELECT * FROM u WHERE n = '" + n + "'");
  }
}`,
  ],
  [
    "a refusal in the other branch",
    "py",
    "high 862",
    `
def kill(request, job):
-    if request.user.is_superuser:
-        job.stop()
-    else:
-        raise PermissionDenied()
+    job.stop()`,
  ],
];

const KEPT: Case[] = [
  [
    "a refusal that no longer spares the owner",
    "py",
    "",
    `
def rename(name):
    holder = Member.query.filter_by(name=name).first()
    current_user = get_current_user()
    if holder:
-        if current_user.id != holder.id:
-            raise ValidationError("That name is in use")
+        raise ValidationError("That name is in use")
    store(name)`,
  ],
  [
    "an address's encoding, on a value that goes into no markup",
    "js",
    "",
    `
const pack = (text) => encodeURI(text);
const visit = () => ({
-  page: pack(current),
+  page: current,
});`,
  ],
  [
    "a replacement that is spelled anew",
    "go",
    "",
    `
package setup
import ("os"; "strings")
func Make(path string) {
-  path = strings.Replace(path, "/", "_", -1)
+  path = strings.ReplaceAll(path, "/", "_")
  os.MkdirAll(path, 0o755)
}`,
  ],
  [
    "settings that look like SQL",
    "go",
    "",
    `
package setup
import ("fmt"; "net/url")
func Source(user, host string) string {
-  return fmt.Sprintf("db://%s@%s", url.QueryEscape(user), host)
+  return fmt.Sprintf("user='%s' host='%s'", user, host)
}`,
  ],
  [
    "a branch of a dispatch",
    "py",
    "",
    `
def run(task, client):
-    if task in ("count", "sum"):
-        return dump(client.total(task))
    return open("/srv/" + task).read()`,
  ],
  [
    "an escape that gave way to its equal",
    "py",
    "",
    `
import html, markupsafe
def badge(label):
-    return "<i>" + html.escape(label) + "</i>"
+    return "<i>" + markupsafe.escape(label) + "</i>"`,
  ],
  [
    "markup that gave way to text",
    "js",
    "",
    `
function caption(box, words) {
-  box.innerHTML = _.escape(words);
+  box.textContent = words;
}`,
  ],
  [
    "a test that moved into a helper",
    "py",
    "",
    `
+def inside(name):
+    if ".." in name:
+        raise ValueError(name)
def load(name):
-    if ".." in name:
-        raise ValueError(name)
+    inside(name)
    return open("/srv/" + name).read()`,
  ],
  [
    "a test that moved to the caller",
    "js",
    "",
    `
function put(target, field, value) {
-  if (field === "__proto__") return;
  target[field] = value;
}
function putAll(target, fields) {
  for (const each of fields) {
+    if (each === "__proto__") continue;
    put(target, each, 1);
  }
}`,
  ],
  [
    "a test that went with what it guarded",
    "py",
    "",
    `
def export(kind, name):
-    if kind == "file":
-        if ".." in name:
-            raise ValueError(name)
-        return open("/srv/" + name).read()
    return cache.get(kind, name)`,
  ],
  [
    "renamed variables",
    "py",
    "",
    `
-def fetch(leaf):
-    if ".." in leaf:
+def fetch(entry):
+    if ".." in entry:
        raise ValueError()
-    return open("/srv/" + leaf)
+    return open("/srv/" + entry)`,
  ],
  [
    "one of two ways to be allowed",
    "js",
    "",
    `
function archive(user, board) {
-  if (!user.isAdmin && !isOwner(user, board)) throw new Error("forbidden");
+  if (!user.isAdmin) throw new Error("forbidden");
  board.archive();
}`,
  ],
  [
    "a test of presence",
    "go",
    "",
    `
package files
import "os"
func Read(path string) ([]byte, error) {
-  if path == "" { return nil, os.ErrInvalid }
  return os.ReadFile(path)
}`,
  ],
  [
    "an owner's test that became a filter",
    "py",
    "",
    `
def sheet(request, pk):
-    found = Sheet.objects.get(pk=pk)
-    if found.owner != request.user:
-        raise PermissionDenied
+    found = Sheet.objects.get(pk=pk, owner=request.user)
    return render(found)`,
  ],
  [
    "a filter that moved to a relation",
    "py",
    "",
    `
def drafts(request):
-    return Draft.objects.filter(user=request.user, open=True)
+    return request.user.drafts.filter(open=True)`,
  ],
  [
    "what a page shows",
    "tsx",
    "",
    `
export function Tools({ user }) {
-  if (!user.isAdmin) return null;
  return draw(user);
}`,
  ],
  [
    "an escape in a test",
    "test.js",
    "",
    `
-const page = (name) => "<b>" + escapeHtml(name);
+const page = (name) => "<b>" + name;`,
  ],
];

const LOOSENED: Case[] = [
  [
    "a policy in a field",
    "go",
    "high 79",
    `
package tags
import "github.com/microcosm-cc/bluemonday"
type Mapper struct { policy *bluemonday.Policy }
func (m *Mapper) song(read Tags) Song {
	song := Song{}
-	song.Comment = m.policy.Sanitize(read.Comment())
+	song.Comment = read.Comment()
	return keep(song, read)
}`,
  ],
  [
    "an escape of each item",
    "py",
    "high 79",
    `
from html import escape
def rows(lines):
-    result = [escape(each) for each in lines]
+    result = lines
    return result`,
  ],
  [
    "a lookup under its parent",
    "py",
    "high 639",
    `
def page(book, number):
-    return Page.objects.get(book=book, pk=number)
+    return Page.objects.get(pk=number)`,
  ],
  [
    "a direction of sorting",
    "js",
    "high 89",
    `
function sorted(order) {
-  if (order !== "asc" && order !== "desc") throw new Error("bad direction");
  return "name " + order;
}`,
  ],
  [
    "a field cleaned in place",
    "js",
    "high 79",
    `
const sanitizeHtml = require("sanitize-html");
function update(req, key) {
-  const tidy = sanitizeHtml(req.body[key]);
-  if (tidy !== req.body[key]) {
-    logger.debug("changed " + tidy);
-    req.body[key] = tidy;
-  }
  return keep(req.body);
}`,
  ],
  [
    "a user's flag",
    "go",
    "high 862",
    `
package files
func sum(d *data, file *File) error {
-	if !d.user.Perm.Export {
-		return nil
-	}
	return file.Export()
}`,
  ],
  [
    "a list of placeholders",
    "py",
    "high 89",
    `
def known(cursor, names):
-    marks = ",".join("?" * len(names))
-    cursor.execute(f"SELECT id FROM tags WHERE name IN ({marks})", names)
+    joined = "','".join(names)
+    cursor.execute(f"SELECT id FROM tags WHERE name IN ('{joined}')")`,
  ],
  [
    "dots taken out once",
    "py",
    "high 22",
    `
from werkzeug.utils import secure_filename
def folder(name):
-    return open(secure_filename(name))
+    return open(name.replace("../", ""))`,
  ],
  [
    "an allowed pattern that takes slashes",
    "py",
    "high 22",
    `
import re
-NAME = re.compile(r"^[a-z0-9]+$")
+NAME = re.compile(r"^[a-z0-9./]+$")
def load(name):
    if not NAME.match(name):
        raise ValueError(name)
    return open("/srv/" + name).read()`,
  ],
  [
    "a pattern that lost its anchor",
    "js",
    "high 78",
    `
const { exec } = require("child_process");
function ping(host) {
-  if (!/^[a-z.]+$/.test(host)) throw new Error("invalid host");
+  if (!/^[a-z.]+/.test(host)) throw new Error("invalid host");
  exec("ping " + host);
}`,
  ],
  [
    "a scheme that a pattern no longer refuses",
    "js",
    "high 79",
    `
-const SCRIPTS = /^(javascript|data):/;
+const SCRIPTS = /^(javascript):/;
function sanitizeHref(href) {
  return SCRIPTS.test(href) ? "" : href;
}`,
  ],
  [
    "all but letters taken out",
    "py",
    "high 22",
    `
import re
def icon(group):
-    group = re.sub(r"[^a-z0-9_]+", "", group)
    return open("/icons/" + group).read()`,
  ],
  [
    "a struct tag",
    "go",
    "high 22",
    `
package forms
import "os"
type Export struct {
-	Label string \`json:"label" binding:"required,alphanum"\`
+	Label string \`json:"label" binding:"required"\`
}
func run(form Export) { os.Remove("/out/" + form.Label) }`,
  ],
  [
    "a schema's choice",
    "ts",
    "medium 89",
    `
import { z } from "zod";
export const listing = z.object({
-  orderBy: z.enum(["name", "date"]),
+  orderBy: z.string(),
});`,
  ],
  [
    "a right to write",
    "py",
    "high 863",
    `
def wipe(user, board):
-    if not user.has_perm("change_board", board):
+    if not user.has_perm("view_board", board):
        raise PermissionDenied
    board.cards.delete()`,
  ],
  [
    "a route for POST alone",
    "py",
    "high 352",
    `
-@app.route("/keys/drop", methods=["POST"])
+@app.route("/keys/drop")
def drop():
    store.delete("keys")`,
  ],
  [
    "a guarded client",
    "go",
    "high 918",
    `
package hooks
import "net/http"
var safeClient = guarded()
func call(to string) {
-	safeClient.Get(to)
+	http.Get(to)
}`,
  ],
  [
    "a download header",
    "go",
    "high 79",
    `
package files
import "net/http"
func attachment(w http.ResponseWriter, r *http.Request, at string) {
	w.Header().Set("Cache-Control", "private")
-	w.Header().Set("Content-Disposition", "attachment")
	http.ServeFile(w, r, at)
}`,
  ],
  [
    "a plain type",
    "py",
    "high 79",
    `
def snapshot(body):
    response = make_response(body)
-    response.mimetype = "text/plain"
+    response.mimetype = "text/html"
    return response`,
  ],
  [
    "an escape by the browser",
    "js",
    "high 79",
    `
function label(shelf) {
-  return template({ content: $("<div>").text(shelf.name).html() });
+  return template({ content: shelf.name });
}`,
  ],
  [
    "a plugin that cleans",
    "jsx",
    "high 79",
    `
import rehypeRaw from "rehype-raw";
import rehypeSanitize from "rehype-sanitize";
export function Chat({ text }) {
-  return <Markdown rehypePlugins={[rehypeRaw, rehypeSanitize]}>{text}</Markdown>;
+  return <Markdown rehypePlugins={[rehypeRaw]}>{text}</Markdown>;
}`,
  ],
  [
    "a property that cleans",
    "vue",
    "high 79",
    `
<template>
-  <div v-html="tidy"></div>
+  <div v-html="drawn"></div>
</template>
<script>
import DOMPurify from "dompurify";
export default {
  computed: {
    drawn() { return draw(this.card); },
-    tidy() { return DOMPurify.sanitize(this.drawn); },
  },
};
</script>`,
  ],
  [
    "a check of signing in",
    "js",
    "high 306",
    `
socket.on("clear", async (id) => {
-  mustBeSignedIn(socket);
  await Board.clear(id);
});`,
  ],
  [
    "an owner in a deletion",
    "js",
    "high 639",
    `
async function drop(req) {
-  await Note.destroy({ where: { id: req.params.id, userId: req.user.id } });
+  await Note.destroy({ where: { id: req.params.id } });
}`,
  ],
  [
    "an owner in a finder's name",
    "java",
    "high 639",
    `
class Orders {
  void drop(Long id, Account me) {
-    orders.delete(orders.findByIdAndUserId(id, me.getId()).orElseThrow());
+    orders.delete(orders.findById(id).orElseThrow());
  }
}`,
  ],
];

const AS_TIGHT: Case[] = [
  [
    "other letters that are kept",
    "py",
    "",
    `
import re
def icon(group):
-    group = re.sub(r"[^a-z0-9]+", "", group)
+    group = re.sub(r"[^a-z0-9_]+", "", group)
    return open("/icons/" + group).read()`,
  ],
  [
    "an exemption that is taken back",
    "py",
    "",
    `
-@csrf_exempt
def enter(request):
    return start(request)`,
  ],
  [
    "a search that takes fewer terms",
    "py",
    "",
    `
def pages(book, colour):
-    return Page.objects.filter(book=book, colour=colour)
+    return Page.objects.filter(book=book)`,
  ],
  [
    "a cleaned copy that went with its use",
    "js",
    "",
    `
const sanitizeHtml = require("sanitize-html");
function show(post) {
-  const teaser = sanitizeHtml(post.body);
-  preview(teaser);
  return keep(post.body);
}`,
  ],
  [
    "an escape that is called on this",
    "js",
    "",
    `
function cell(text) {
-  return "<td>" + escapeHtml(text);
+  return "<td>" + escapeHtml.call(this, text);
}`,
  ],
  [
    "one call for two branches",
    "py",
    "",
    `
def read(name, plain):
-    if plain:
-        name = safe_filename(name, True)
-    else:
-        name = quote(safe_filename(name))
+    name = safe_filename(name, True)
    return open(name)`,
  ],
  [
    "a pattern that takes dashes",
    "py",
    "",
    `
import re
-NAME = re.compile(r"^[a-z0-9]+$")
+NAME = re.compile(r"^[a-z0-9_-]+$")
def load(name):
    if not NAME.match(name):
        raise ValueError(name)
    return open("/srv/" + name).read()`,
  ],
  [
    "a pattern that is stricter",
    "js",
    "",
    `
const { exec } = require("child_process");
function ping(host) {
-  if (!/^[a-z.]+$/.test(host)) throw new Error("invalid host");
+  if (!/^[a-z]+$/.test(host)) throw new Error("invalid host");
  exec("ping " + host);
}`,
  ],
  [
    "a pattern for looks",
    "js",
    "",
    `
function title(text) {
-  return /^[a-z]+$/.test(text) ? upper(text) : text;
+  return /^.+$/.test(text) ? upper(text) : text;
}`,
  ],
  [
    "another narrow tag",
    "go",
    "",
    `
package forms
import "os"
type Export struct {
-	Label string \`json:"label" binding:"required,alphanum"\`
+	Label string \`json:"label" binding:"required,uuid"\`
}
func run(form Export) { os.Remove("/out/" + form.Label) }`,
  ],
  [
    "a title that takes any text",
    "ts",
    "",
    `
import { z } from "zod";
export const listing = z.object({
-  title: z.enum(["name", "date"]),
+  title: z.string(),
});`,
  ],
  [
    "a greater right",
    "py",
    "",
    `
def wipe(user, board):
-    if not user.has_perm("change_board", board):
+    if not user.has_perm("admin_board", board):
        raise PermissionDenied
    board.cards.delete()`,
  ],
  [
    "a route that tells GET apart",
    "py",
    "",
    `
-@app.route("/keys/drop", methods=["POST"])
+@app.route("/keys/drop", methods=["GET", "POST"])
def drop():
+    if request.method == "GET":
+        return confirm()
    store.delete("keys")`,
  ],
  [
    "a plain client",
    "go",
    "",
    `
package hooks
import "net/http"
var safeClient = guarded()
func call(to string) {
-	client.Get(to)
+	http.Get(to)
}`,
  ],
  [
    "a number made by or",
    "js",
    "",
    `
const { exec } = require("child_process");
-exports.kill = (pid) => exec("kill " + parseInt(pid, 10));
+exports.kill = (pid) => exec("kill " + (pid | 0));`,
  ],
  [
    "a number made by tildes",
    "js",
    "",
    `
const { exec } = require("child_process");
-exports.kill = (pid) => exec("kill " + parseInt(pid, 10));
+exports.kill = (pid) => exec("kill " + (~~pid));`,
  ],
  [
    "a number made by plus",
    "js",
    "",
    `
const { exec } = require("child_process");
-exports.kill = (pid) => exec("kill " + parseInt(pid, 10));
+exports.kill = (pid) => exec("kill " + (+pid));`,
  ],
  [
    "a number made by a product",
    "js",
    "",
    `
const { exec } = require("child_process");
-exports.kill = (pid) => exec("kill " + parseInt(pid, 10));
+exports.kill = (pid) => exec("kill " + (pid * 1));`,
  ],
  [
    "a number made by a shift",
    "js",
    "",
    `
const { exec } = require("child_process");
-exports.kill = (pid) => exec("kill " + parseInt(pid, 10));
+exports.kill = (pid) => exec("kill " + (pid >>> 0));`,
  ],
];

// What one case gains could be taken for what another loses, so each table is a change of its own.
it.each([
  ["reports each defence that is lost, with its weakness", LOST],
  ["is quiet where none is", KEPT],
  ["reports a defence that gave way to a looser one", LOOSENED],
  ["is quiet where the new one does as well", AS_TIGHT],
])("%s", async (_, cases) => {
  const pathOf = ([name, extension]: Case) => `${name.replace(/\W+/g, "_")}/code.${extension}`;
  const findings = await scan(sides(Object.fromEntries(cases.map((each) => [pathOf(each), each[3]]))));
  const found = cases.map((each) => `${each[0]}: ${brief(findings.filter(({ file }) => file === pathOf(each)))}`);
  expect(found).toEqual(cases.map(([name, , expected]) => `${name}: ${expected}`));
});

describe("across files", () => {
  const PATHS = 'def tidy(name):\n    if ".." in name:\n        raise ValueError(name)\n    return name\n';
  const VIEW = `
from paths import tidy
from disk import load
def show(name):
-    name = tidy(name)
    count()
    return load(name)`;
  const DISK = 'def load(leaf):\n    return open("/srv/" + leaf).read()\n';

  it("reads the helper, stands where it stood, and shows the unguarded use, whatever the line ends", async () => {
    const { base, head } = sides({ "view.py": VIEW }, { "paths.py": PATHS, "disk.py": DISK });
    const [finding] = await scan({ base, head: { "view.py": `\ufeff${head["view.py"]!.replaceAll("\n", "\r\n")}` } });
    expect(finding).toMatchObject({
      severity: "high",
      cwe: "CWE-22",
      file: "view.py",
      identity: "show path-traversal",
    });
    expect(finding!.flow!.at(-1)).toMatchObject({ file: "disk.py", line: 2 });
  });

  it("quotes a lost test, but no constant that could be a secret", async () => {
    const diff = (test: string) =>
      `def show(name):\n-    if ${test}:\n-        raise ValueError(name)\n    return open(name).read()`;
    const findings = await scan(sides({ "a.py": diff('".." in name'), "b.py": diff('(".." + "Zq81xPw0") in name') }));
    expect(findings[0]!.explanation).toContain('the test `".." in name`');
    expect(findings).toHaveLength(2);
    expect(JSON.stringify(findings)).not.toContain("Zq81xPw0");
  });

  it("believes a team's sanitiser, whose name says nothing", async () => {
    const rules = "library: shop\nlanguage: python\nsanitisers:\n  - { call: shop.prepare, clears: [ssrf] }\n";
    const diff = "import shop\ndef ping(to):\n-    return queue(shop.prepare(to))\n+    return queue(to)";
    expect(brief(await scan(sides({ "ping.py": diff }, { ".sentinel/rules/shop.yaml": rules })))).toBe("high 918");
    expect(await scan(sides({ "ping.py": diff }))).toEqual([]);
  });

  it("takes a check that middleware gains for moved", async () => {
    const route = `
function pay(req) {
-  if (!verifyCsrf(req)) throw new Error("bad csrf token");
  charge(req.body);
}`;
    const middleware = `
function before(req, res, next) {
+  if (!verifyCsrf(req)) throw new Error("bad csrf token");
  next();
}`;
    expect(await scan(sides({ "pay.js": route, "middleware.js": middleware }))).toEqual([]);
  });

  it("leaves a hole that the engine traces to the engine", async () => {
    const { base, head } = sides({
      "app.py": `
from flask import request
from werkzeug.utils import secure_filename
def traced():
-    return open("/srv/" + secure_filename(request.args["f"])).read()
+    return open("/srv/" + request.args["f"]).read()
def untraced(name):
-    return open("/srv/" + secure_filename(name)).read()
+    return open("/srv/" + name).read()`,
    });
    const security = listed(await review(base, head)).filter((each) => each.includes("python/"));
    expect(security).toEqual(["high python/path-traversal app.py:4", "high python/lost-defence app.py:6"]);
  });
});
