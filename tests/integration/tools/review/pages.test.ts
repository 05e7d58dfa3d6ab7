import { describe, expect, test } from "vitest";
import { importGraph } from "../../../../src/languages/import-graph.ts";
import { toolContext } from "../../../support/context.ts";
import { tempRepo } from "../../../support/repo.ts";
import { review } from "../../../support/review/support.ts";

type Report = Awaited<ReturnType<typeof review>>;

const found = ({ findings }: Report) =>
  findings
    .filter(({ cwe }) => cwe === "CWE-79")
    .map(({ file, line_start, severity, confidence }) => `${file}:${line_start} ${severity} ${confidence}`)
    .sort();

/** Each line that ends in `// high high`, or the like, must get a finding of that severity and confidence. */
const marked = (files: Record<string, string>) =>
  Object.entries(files)
    .flatMap(([path, text]) =>
      text.split("\n").flatMap((line, at) => {
        const mark = /(?:\/\/|<!--) ((?:high|medium) (?:high|medium|low))\b/.exec(line)?.[1];
        return mark ? `${path}:${at + 1} ${mark}` : [];
      }),
    )
    .sort();

const PAGES = {
  "public/plain.html": `<!doctype html>
<!-- <script>document.write(location.hash)</script> -->
<script type="text/template">document.write(location.hash)</script>
<p title="<script>">a < b</p>
<script>const wanted = location.hash</script><script>
  document.write(wanted); // high high
</script>`,
  "templates/jinja.html": `{% extends "base.html" %}
<script src="{{ url_for("static", filename="a.js") }}"></script>
<script>
  const limit = {{ limit|tojson }};
  {% if compact %}
  shrink({% for size in sizes %}{{ size|int }},{% endfor %});
  {% endif %}
  {# a note
     on two lines #}
  $("#a").html(location.search); // high high
</script>`,
  "templates/go.tmpl": `<script>
  {{if .Open}}open({{.Count}});{{end}}
  panel.innerHTML = location.hash; // high high
</script>`,
  "templates/odd.html": "<script>\n{% if a %}if (b) { {% else %}if (c) { {% endif %}\n  go(); }\n</script>",
  "src/Options.vue": `<template>
  <div
    :class="{ wide: size > 2 }"
    v-html="shown"> <!-- high high -->
  </div>
  <p v-html="summary" /> <!-- medium low -->
  <p v-html="fixed" />
  <i v-html="icons.close" />
</template>
<script>
export default {
  props: ["summary"],
  data() { return { text: "", fixed: "<hr>" }; },
  computed: { shown() { return this.render(this.text); } },
  methods: { render(text) { return marked(text); } },
  created() { const self = this; $.getJSON("/note", function (note) { self.text = note.body; }); },
};
</script>`,
  "src/Setup.vue": `<script lang="ts">
export default defineComponent({
  setup() {
    const text = ref<string>("");
    onMounted(() => { text.value = location.hash; });
    return { text };
  },
});
</script>
<template><p v-html="text" /></template> <!-- high high -->`,
  "src/List.svelte": `<script lang="ts">
  import Item from "./Item.svelte";
  let notes: Note[] = $state([]);
  async function load() { notes = await (await fetch("/notes")).json(); }
</script>
<button on:click={() => { if (notes.length < 1) load(); /* it's } empty */ }}>{\`\${"}"}\`}</button>
{#each notes as note (note.id)}<Item {note} />{:else}None{/each}
<style>p { color: red }</style>`,
  "src/Item.svelte": `<script>
  export let note;
</script>
{#if note}
  {@const shown = marked(note.body)}
  {@html shown} <!-- high high -->
  {@html DOMPurify.sanitize(shown)}
{/if}`,
};

describe("scripts in pages and components", () => {
  test.each([
    ["as they are written", (text: string) => text],
    ["with CRLF and a BOM", (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ])("are reviewed on their own lines, %s", async (_, spelled) => {
    const report = await review(
      {},
      Object.fromEntries(Object.entries(PAGES).map(([path, text]) => [path, spelled(text)])),
    );
    expect(found(report)).toEqual(marked(PAGES));
    expect(report.coverage.unchecked).toEqual([]);
    expect(report.coverage.unreviewed ?? []).toEqual([]);
    expect(report.coverage.limited?.map(({ path }) => path)).toEqual(["templates/odd.html"]);
  });

  test("leave a component unchecked if its script does not parse", async () => {
    const { coverage } = await review(
      {},
      { "src/A.vue": "<template><p /></template>\n<script>\nconst = ;\n</script>\n" },
    );
    expect(coverage.unchecked).toEqual([{ path: "src/A.vue", reason: "line 3 does not parse" }]);
  });

  test("are no part of the graph from which tests are selected", async () => {
    const head = { "a.js": 'import "./B.vue";\n', "B.vue": '<script>import "./c.js";</script>\n', "c.js": "" };
    const context = await toolContext(tempRepo({ base: {}, head }));
    const { outlines } = await importGraph(context, context.workspace.head);
    expect([...outlines.keys()].sort()).toEqual(["a.js", "c.js"]);
  });
});

test("a value in HTML gets the confidence that its source deserves, and a harmless one no finding", async () => {
  const files = {
    "static/rows.js": `function rows(people, labels) {
  people.forEach((person) => {
    out += "<td>" + person.nickname + "</td>"; // medium low
    out += "<td>" + person.id + "</td><td class='" + person.status + "'>" + LIMIT + "</td>";
    out += \`<td title="\${escapeHtml(person.bio)}">\${person.town}</td>\`;
    out += \`<td title="\${escapeHtml(person.bio)}">\${person.name}</td>\`; // medium low
    out += ["<td>", person.town, "</td>"].join(""); // medium low
    out += "<td>".concat(person.id, "</td><td>").concat(person.town, "</td>"); // medium low
    rowHtml += person.name; // medium low
  });
  const greeting = "Hello";
  out += "<p>" + greeting + "</p>";
  out += html\`<p>\${labels.name}</p>\`;
  usage("copy <input> " + people.name);
}
function show(message, template) {
  panel.innerHTML = message; // medium low
  panel.innerHTML = template;
  panel.innerHTML = t("saved");
  panel.innerHTML = Purifier ? Purifier.sanitize(message) : message;
}`,
    "static/replies.js": `$.getJSON("/status", (status) => {
  $("#a").html(status.comment); // high high
  $("#b").html(status.table); // medium medium
  $("#c").html("<b>" + status.owner + "</b>"); // high high
  $("#d").html("<b>" + status.total + "</b>");
  $("#e").html($("#f").text()); // medium medium
  const row = "<b>" + status.title + "</b>";
  $("#g").append(row); // high high
});`,
    "static/plugin.js": `(function ($) {
  function Panel(options) { this.options = $.extend({}, options); }
  Panel.prototype.open = function () {
    $(this.options.target).show(); // medium low
    this.$box.appendTo(this.options.container || "body"); // medium low
    $(document).find(this.options.parent);
    $(this.options.template);
    if (this.options.anchor.jquery) $(this.options.anchor);
  };
  $.fn.panel = function (options) { return new Panel(options); };
})(jQuery);`,
    "src/Rows.java": `class Rows {
  void add(Row row) { new StringBuilder().append("<td>" + row.title() + "</td>"); } // medium low
}`,
    "files.py": `from flask import send_file
def show(upload):
    return send_file(upload.path, mimetype=upload.content_type)  # // medium low
def save(upload):
    return send_file(upload.path, mimetype=upload.content_type, as_attachment=True)
`,
    "static/app.js": "function open(options) { $(options.target).show(); }",
    "static/links.js": `function isLink(address) {
  return !address.startsWith("javascript:"); // medium low
}`,
  };
  expect(found(await review({}, files))).toEqual(marked(files));
});

test("a package's function that shows its caller's text as HTML is reported, unless HTML is what it takes", async () => {
  const files = {
    "package.json": JSON.stringify({ name: "notice", version: "1.0.0", main: "index.js", files: ["index.js"] }),
    "index.js": `exports.notify = (text) => { box.innerHTML = text; }; // medium high
exports.fill = (html) => { box.innerHTML = html; };
exports.clean = (html) => { document.createElement("div").innerHTML = html; }; // medium high
exports.strip = (html) => { document.implementation.createHTMLDocument().body.innerHTML = html; };`,
  };
  expect(found(await review({}, files))).toEqual(marked(files));
});
