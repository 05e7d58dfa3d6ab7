library: prisma
language: javascript
sinks:
  - { call: "*.{$queryRawUnsafe,$executeRawUnsafe} @prisma/client.Prisma.raw", weakness: sql-injection }
summaries:
  - { call: "@prisma/client.Prisma.{sql,join} *.{$queryRaw,$executeRaw}", passes: nothing }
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
