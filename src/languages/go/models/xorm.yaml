library: xorm
language: go
aliases:
  - name: >-
      xorm.{Engine,EngineGroup,Interface,NewEngine,NewEngineGroup}()
      xorm.Session().{NewSession,Context,Table,Alias,ID,Id,Where,And,Or,In,NotIn,SQL,Sql,Select,Cols,AllCols,MustCols,Omit,Distinct}()
      xorm.Session().{Join,GroupBy,Having,OrderBy,Asc,Desc,Limit,UseBool,Unscoped,NoAutoTime,NoAutoCondition,ForUpdate,Prepare,SetExpr,Incr,Decr}()
    as: xorm.Session()
  - { name: "builder.{Select,Dialect,From,Where,And,Or,LeftJoin,InnerJoin,GroupBy,OrderBy,Limit}()", as: builder }
summaries:
  # A record that says what to look for is overwritten by the row that is found.
  - call: "*.Get"
    when: { arguments: 1, kind: instance, spelled: '(?i)^xorm\.|(^|[ .$])(e|x|db|tx|sess|session|engine)\.' }
    fills: 0
    reads: sql.row
  - { call: "xorm.Session().{Insert,InsertOne,InsertMulti,Update}", saves: { in: database, value: 0 } }
  - { call: "xorm.Session().{Get,Find,FindAndCount}", loads: { in: database, under: 0, into: 0 } }
  - { call: "xorm.Session().{ID,Id,Table,Cols,Omit,Limit,Count,Exist,Delete} builder.{And,Or,Not}", passes: nothing }
sinks:
  - call: >-
      xorm.Session().{Where,And,Or,SQL,Sql,Exec,Query,QueryString,QueryInterface,Select,GroupBy,Having,OrderBy,Asc,Desc,In,NotIn}
      builder.{Expr,In,NotIn,OrderBy,GroupBy,Having,From}
    when: { not: { any: [{ kind: container }, { kind: instance }] } }
    untraced: sql
    weakness: sql-injection
  - { call: xorm.Session().Join, argument: 2, when: { not: { of: 2, kind: container } }, weakness: sql-injection }
  # A session is often behind an interface. Then the text itself shows that it is a condition.
  - call: "*.{Where,And,Or,Having}"
    when: { text: '(?i)\w ?(=|<|>| like | in ?\() ?[''"%$]{0,4}\x00' }
    weakness: sql-injection
  - { call: "xorm.Session().{Asc,Desc,Distinct} builder.Select", argument: all, weakness: sql-injection }
  - {
      call: "xorm.Session().{SetExpr,Sum,SumInt}",
      argument: 1,
      when: { not: { of: 1, kind: container } },
      weakness: sql-injection,
    }
  # A condition binds its values, and writes its keys as they are.
  - {
      call: "xorm.Session().{Where,And,Or} builder.Where",
      when: { kind: container },
      argument: 0.<keys>,
      weakness: sql-injection,
    }
examples:
  sql-injection:
    fires:
      - |
        var engine *xorm.Engine
        engine.Limit(10).Desc(value).Find(&users)
      - session.And("name like '%" + value + "%'").Find(&users)
      - |-
        var engine *xorm.Engine
        engine.Asc("city", value).Find(&users)
      - |-
        var engine *xorm.Engine
        engine.Where(builder.Eq{"u." + value: 1}).Find(&users)
      - |-
        builder.Select("id").From("users").OrderBy(value)
    quiet:
      - |-
        builder.Select("id").From("users").Where(builder.In("city", value))
      - |
        var engine *xorm.Engine
        engine.Where("name = ?", value).And(builder.Eq{"city": value}).In("id", value).Find(&users)
  path-traversal:
    quiet:
      - |
        type Upload struct{ Key string }
        upload := &Upload{Key: value}
        if found, _ := engine.Get(upload); !found { return }
        os.Remove("/srv/" + upload.Key)
