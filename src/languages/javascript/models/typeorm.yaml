library: typeorm
language: javascript
aliases:
  - name: "*.createQueryBuilder() typeorm.{Select,Update,Delete,}QueryBuilder() typeorm.WhereExpressionBuilder()"
    as: typeorm.builder
  - name: >-
      typeorm.builder.{select,addSelect,from,where,andWhere,orWhere,having,andHaving,orderBy,addOrderBy,groupBy,addGroupBy,distinct,skip,take,limit,offset,setParameter,setParameters,update,set,delete,clone,withDeleted}()
    as: typeorm.builder
  - { name: "typeorm.builder.{left,inner}Join{,AndSelect,AndMapOne,AndMapMany}()", as: typeorm.builder }
sinks:
  - call: "typeorm.builder*.{where,andWhere,orWhere,having,andHaving,orHaving}"
    when: { not: { kind: container } }
    weakness: sql-injection
  - { call: "typeorm.builder*.{orderBy,addOrderBy,groupBy,addGroupBy,select,addSelect}", weakness: sql-injection }
  - { call: "typeorm.builder*.{left,inner}Join{,AndSelect}", argument: 2, weakness: sql-injection }
  - { call: "typeorm*.query", weakness: sql-injection }
summaries:
  - call: >-
      typeorm.{Like,ILike,In,Not,Equal,Between,LessThan,MoreThan,LessThanOrEqual,MoreThanOrEqual}
      typeorm.builder.{setParameter,skip,take,limit,offset}
    passes: nothing
  - { call: "*.getRepository", builtin: names-table }
  - { call: "typeorm.Repository().create", when: { arguments: 1 }, returns: 0 }
  - call: "*.{save,insert,create}"
    when: { any: [{ test: on-table }, { spelled: '(?i)\w_?repo(sitory)?\.\w+$' }] }
    saves: { in: database, value: 0 }
  - { call: "*.update", when: { spelled: '(?i)\w_?repo(sitory)?\.\w+$' }, saves: { in: database, value: 1 } }
  - call: "*.{find,findBy,findOne,findOneBy,findOneOrFail,findOneByOrFail}"
    when: { spelled: '(?i)\w_?repo(sitory)?\.\w+$' }
    loads: { in: database }
records:
  - { decorated: Entity }
examples:
  sql-injection:
    fires:
      - users.createQueryBuilder("u").where("u.active = 1").orderBy(value);
      - users.createQueryBuilder("u").leftJoin("u.posts", "p", `p.tag = '${value}'`);
    quiet:
      - |-
        users.createQueryBuilder("u").where("u.id = :id", { id: value });
      - |-
        users.createQueryBuilder("u").where({ id: value }).orderBy("u.name", value);
  xss:
    fires:
      - |-
        --- app.js
        app.post("/", async (req, res) => { await source.getRepository(Note).save({ kind: "note", body: req.body.text }); });
        app.get("/", async (req, res) => { const note = await source.getRepository(Note).findOneBy({ id: 1 }); res.send(`<p>${note.body}</p>`); });
    quiet:
      - |-
        --- app.js
        app.post("/", async (req, res) => { await source.getRepository(Note).save({ kind: "note", body: req.body.text }); });
        app.get("/", async (req, res) => { const note = await source.getRepository(Note).findOneBy({ id: 1 }); res.send(`<p>${note.kind}</p>`); });
