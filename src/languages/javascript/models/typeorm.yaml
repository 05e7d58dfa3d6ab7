library: typeorm
language: javascript
aliases:
  - name: "*.createQueryBuilder() typeorm.{Select,Update,Delete,}QueryBuilder() typeorm.WhereExpressionBuilder()"
    as: typeorm.builder
  - name: >-
      typeorm.builder.{select,addSelect,from,where,andWhere,orWhere,having,andHaving,orderBy,addOrderBy,groupBy,addGroupBy,distinct,skip,take,limit,offset,setParameter,setParameters,update,set,delete,clone,withDeleted}()
      typeorm.builder.{cache,setLock,distinctOn,subQuery,addFrom,orHaving,whereInIds,andWhereInIds,softDelete,restore,insert,into,values,useIndex,comment}()
    as: typeorm.builder
  - { name: "typeorm.builder.{left,inner}Join{,AndSelect,AndMapOne,AndMapMany}()", as: typeorm.builder }
sinks:
  - call: "typeorm.builder*.{where,andWhere,orWhere,having,andHaving,orHaving}"
    when: { not: { kind: container } }
    weakness: sql-injection
  - { call: "typeorm.builder*.{orderBy,addOrderBy,groupBy,addGroupBy,select,addSelect}", weakness: sql-injection }
  - { call: "typeorm.builder*.{left,inner}Join{,AndSelect}", argument: [0, 2], weakness: sql-injection }
  - { call: "typeorm*.query", weakness: sql-injection }
  - { call: "typeorm.builder*.{left,inner}JoinAndMap{One,Many}", argument: 3, weakness: sql-injection }
  - { call: "typeorm.builder*.{distinctOn,useIndex,onConflict} typeorm.fragment", weakness: sql-injection }
  - { call: "typeorm.builder*.{from,addFrom}", when: { text: '^(\(|\x00)' }, weakness: sql-injection }
  # A builder that is handed to a function has no type there. Then its methods, or the text, show what it is.
  - { call: "*.{addOrderBy,addGroupBy}", weakness: sql-injection }
  - call: "*.{orderBy,groupBy}"
    when:
      {
        mentions: '\b(getMany|getManyAndCount|getRawMany|addOrderBy|(left|inner)JoinAndSelect)\b',
        not: { spelled: '^(_|lodash|\$_)\.' },
      }
    weakness: sql-injection
  - call: "*.{where,andWhere,orWhere,having,andHaving,orHaving}"
    when: { text: '(?i)\w ?(=|<|>| i?like | in ?\() ?[''"%]{0,2}\x00', not: { kind: container } }
    weakness: sql-injection
summaries:
  - { call: typeorm.Raw, builtin: writes-fragments }
  - { call: "typeorm.builder*.set", when: { kind: container }, builtin: sets-fragments }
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
      - |-
        --- users.controller.ts
        import { Controller, Get, Query } from "@nestjs/common";
        import { Repository } from "typeorm";
        @Controller("users")
        export class Users {
          constructor(@InjectRepository(User) private readonly users: Repository<User>) {}
          @Get()
          list(@Query("by") by: string) { return this.users.createQueryBuilder("u").orderBy(`u.${by}`).getMany(); }
        }
      - |-
        const { Raw } = require("typeorm");
        users.findBy({ name: Raw((column) => `${column} LIKE '%${value}%'`) });
      - |-
        users.createQueryBuilder().update().set({ visits: () => `visits + ${value}` }).execute();
      - |-
        const either = new Brackets((inner) => { inner.orWhere(`u.name = '${value}'`); });
      - |-
        const query = visibleUsers();
        query.orderBy(value).getMany();
      - |-
        users.createQueryBuilder("u").distinctOn([value]);
    quiet:
      - |-
        const { Raw } = require("typeorm");
        users.findBy({ name: Raw((column) => `${column} LIKE :name`, { name: value }) });
      - |-
        users.createQueryBuilder().update().set({ name: value, seen: () => "now()" }).execute();
      - |-
        knex("users").where((inner) => inner.where("name", value)).orderBy(value);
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
