# With Kysely and Slonik, whose tag is used in the same way.
library: drizzle
language: javascript
sinks:
  - { call: "{drizzle-orm,kysely}.sql.raw kysely.sql.lit", weakness: sql-injection }
summaries:
  - call: >-
      {drizzle-orm,kysely,slonik,@vercel/postgres}.sql {drizzle-orm,kysely}.sql.{join,identifier,ref,id,table}
      drizzle-orm.{eq,ne,gt,gte,lt,lte,like,ilike,inArray,and,or,asc,desc}
    passes: nothing
  - call: >-
      drizzle-orm*.{insert,update,from} {db,$db,$tx,$this.db,$ctx.db}{,.select()}.from
      {db,$db,$tx,$this.db,$ctx.db}.{insert,update} *.{insertInto,updateTable,selectFrom}
    when: { arguments: 1, not: { any: [{ kind: input }, { kind: container }] } }
    builtin: names-table
  - call: "*.{values,set}"
    when: { test: on-table, arguments: 1 }
    saves: { in: database, under: receiver, value: 0 }
examples:
  sql-injection:
    fires:
      - |-
        const { sql } = require("drizzle-orm");
        await db.select().from(users).orderBy(sql.raw(value));
    quiet:
      - |-
        const { sql } = require("drizzle-orm");
        await db.execute(sql`select * from users where name = ${value}`);
  xss:
    fires:
      - |-
        --- app.js
        app.post("/", async (req, res) => { await db.insert(notes).values({ kind: "note", body: req.body.text }); });
        app.get("/", async (req, res) => { const [note] = await db.select().from(notes).limit(1); res.send(`<p>${note.body}</p>`); });
    quiet:
      - |-
        --- app.js
        app.post("/", async (req, res) => { await db.insert(notes).values({ kind: "note", body: req.body.text }); });
        app.get("/", async (req, res) => { const [note] = await db.select().from(notes).limit(1); res.send(`<p>${note.kind}</p>`); });
