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
