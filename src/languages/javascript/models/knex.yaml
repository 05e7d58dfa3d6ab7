library: knex
language: javascript
sinks:
  - call: >-
      *.{whereRaw,orWhereRaw,andWhereRaw,havingRaw,orHavingRaw,andHavingRaw,orderByRaw,groupByRaw,joinRaw,fromRaw}
      {knex,objection}*.raw
    when: { not: { kind: container } }
    weakness: sql-injection
summaries:
  - call: "knex knex() knex().transaction() knex*.{table,from,into} $knex $this.knex"
    when: { kind: constant, arguments: 1 }
    builtin: names-table
  - { call: "*.{insert,update}", when: { test: on-table }, saves: { in: database, under: receiver, value: 0 } }
examples:
  sql-injection:
    fires:
      - |-
        const { sort } = req.query;
        knex('users').orderByRaw(sort);
      - query.where(require("objection").raw("lower(name) = " + value));
    quiet:
      - knex("users").whereRaw("name = ?", [value]).orderBy(value);
  xss:
    fires:
      - |-
        --- app.js
        const db = require("knex")(SETTINGS);
        app.post("/", async (req, res) => { await db("notes").insert({ kind: "note", body: req.body.text }); });
        app.get("/", async (req, res) => { const note = await db("notes").where("id", 1).first(); res.send(`<p>${note.body}</p>`); });
    quiet:
      - |-
        --- app.js
        const db = require("knex")(SETTINGS);
        app.post("/", async (req, res) => { await db("notes").insert({ kind: "note", body: req.body.text }); });
        app.get("/", async (req, res) => { const note = await db("notes").where("id", 1).first(); res.send(`<p>${note.kind}</p>`); });
