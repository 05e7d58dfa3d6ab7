library: prisma
language: javascript
sinks:
  - {
      call: "*.{$queryRawUnsafe,$executeRawUnsafe} *.Prisma.raw $Prisma.raw @prisma/client/runtime/library.raw",
      weakness: sql-injection,
    }
  # As tags they bind their values. Called with text, or with a list of texts, they do not.
  - { call: "*.{$queryRaw,$executeRaw}", when: { kind: sql, not: { kind: container } }, weakness: sql-injection }
  - { call: "*.Prisma.sql", when: { kind: container }, weakness: sql-injection }
  - { call: "*.Prisma.join", argument: 1..., weakness: sql-injection }
summaries:
  - { call: "*.Prisma.{sql,join} *.{$queryRaw,$executeRaw}", passes: nothing }
  - call: "*.{create,createMany,update,updateMany}"
    when: { kind: container, all: [{ of: 0.data, kind: given }] }
    saves: { in: database, value: 0.data }
  - { call: "*.upsert", when: { kind: container }, saves: { in: database, value: [0.create, 0.update] } }
  - { call: "*.{findUnique,findFirst}{,OrThrow} *.findMany", loads: { in: database } }
examples:
  sql-injection:
    fires:
      - |-
        --- app/route.ts
        export async function POST(request: Request) {
          const { name } = await request.json();
          await prisma.$queryRawUnsafe(`SELECT * FROM t WHERE name = '${name}'`);
        }
      - |-
        const { Prisma } = require("./generated/prisma/client");
        await prisma.$queryRaw`SELECT * FROM users ORDER BY ${Prisma.raw(value)}`;
      - |-
        const { Prisma } = require("@prisma/client");
        await prisma.$queryRaw(Prisma.sql([`SELECT * FROM users ORDER BY ${value}`]));
    quiet:
      - |-
        const { Prisma } = require("@prisma/client");
        await prisma.$queryRaw(Prisma.sql`SELECT * FROM users WHERE id IN (${Prisma.join(value.split(","))})`);
      - await prisma.$queryRaw`SELECT * FROM users WHERE name = ${value}`;
  xss:
    fires:
      - |-
        --- app.js
        app.post("/", async (req, res) => { await prisma.note.create({ data: { kind: "note", body: req.body.text } }); });
        app.get("/", async (req, res) => { const [note] = await prisma.note.findMany(); res.send(`<p>${note.body}</p>`); });
    quiet:
      - |-
        --- app.js
        app.post("/", async (req, res) => { await prisma.note.create({ data: { kind: "note", body: req.body.text } }); });
        app.get("/", async (req, res) => { const [note] = await prisma.note.findMany(); res.send(`<p>${note.kind}</p>`); });
