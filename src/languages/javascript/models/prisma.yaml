library: prisma
language: javascript
sinks:
  - { call: "*.{$queryRawUnsafe,$executeRawUnsafe} @prisma/client.Prisma.raw", weakness: sql-injection }
summaries:
  - { call: "@prisma/client.Prisma.{sql,join} *.{$queryRaw,$executeRaw}", passes: nothing }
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
    quiet:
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
