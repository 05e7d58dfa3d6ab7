library: squirrel and goqu
language: go
aliases:
  - name: >-
      squirrel.{StatementBuilder,StatementBuilderType(),SelectBuilder(),UpdateBuilder(),DeleteBuilder(),InsertBuilder()}
      squirrel.{Select,Update,Delete,Insert,Columns,Column,From,Join,LeftJoin,RightJoin,InnerJoin,Where,GroupBy,Having,OrderBy}()
      squirrel.{OrderByClause,Limit,Offset,Prefix,Suffix,Distinct,Set,SetMap,Values,PlaceholderFormat,RunWith}()
      squirrel.{FromSelect,CrossJoin,JoinClause,Options,Into,Replace,RemoveLimit,RemoveOffset,RemoveColumns,PrefixExpr,SuffixExpr}()
    as: squirrel
summaries:
  - { call: "squirrel.{Values,SetMap,Limit,Offset,ToSql,MustSql} *.{ToSql,ToSQL}", passes: nothing }
sinks:
  - call: >-
      squirrel.{Where,Having,Column,From,Join,LeftJoin,RightJoin,InnerJoin,OrderByClause,Prefix,Suffix,Set,Expr,Update,Delete,Insert}
      squirrel.{CrossJoin,JoinClause,Into,Replace}
      goqu.{L,Literal}
    when: { not: { any: [{ kind: container }, { kind: instance }] } }
    weakness: sql-injection
  - { call: "squirrel.{Select,Columns,GroupBy,OrderBy,Options}", argument: all, weakness: sql-injection }
  # A map binds its values, and writes its keys as they are.
  - { call: "squirrel.{Where,Having,SetMap}", when: { kind: container }, argument: 0.<keys>, weakness: sql-injection }
examples:
  sql-injection:
    fires:
      - squirrel.Select("id").From("users").OrderBy("city", value)
      - |-
        filter := squirrel.Eq{}
        filter[value] = 1
        squirrel.Select("id").From("users").Where(filter)
    quiet:
      - |-
        squirrel.Update("users").SetMap(map[string]any{"name": value})
      - |
        query, args, _ := squirrel.Select("id").From("users").Where(squirrel.Eq{"name": value}).Where("city = ?", value).ToSql()
        db.Query(query, args...)
