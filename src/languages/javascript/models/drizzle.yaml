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
