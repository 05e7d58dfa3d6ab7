library: knex
language: javascript
sinks:
  - call: >-
      *.{whereRaw,orWhereRaw,andWhereRaw,havingRaw,orHavingRaw,orderByRaw,groupByRaw,joinRaw,fromRaw}
      {knex,objection}*.raw
    when: { not: { kind: container } }
    weakness: sql-injection
examples:
  sql-injection:
    fires:
      - |-
        const { sort } = req.query;
        knex('users').orderByRaw(sort);
      - query.where(require("objection").raw("lower(name) = " + value));
    quiet:
      - knex("users").whereRaw("name = ?", [value]).orderBy(value);
