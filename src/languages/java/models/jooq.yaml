library: jooq
language: java
aliases:
  - { name: DSL.using(), as: DSLContext() }
sinks:
  # Most of these also take objects, which are safe. Plain SQL shows by its text.
  - call: >-
      DSL.{field,condition,table,sql,query,resultQuery} DSLContext().{fetch,fetchOne,fetchLazy,fetchValue,resultQuery,query,execute}
      DSLContext().*.{where,and,or,having,from,on}
    when: { any: [{ text: "[a-zA-Z=]" }, { matches: '^(String\(\)|request\.)' }] }
    weakness: sql-injection
summaries:
  - { call: "DSL.{name,val,value,inline,param}", passes: nothing }
examples:
  sql-injection:
    fires:
      - DSL.using(connection).selectFrom(USERS).where("name = '" + value + "'").fetch();
      - DSL.using(connection).selectFrom(USERS).orderBy(DSL.field(value)).fetch();
    quiet:
      - DSL.using(connection).selectFrom(USERS).where(USERS.NAME.eq(value)).fetch();
      - DSL.using(connection).selectFrom(USERS).where("name = ?", value).orderBy(DSL.field(DSL.name(value))).fetch();
