library: Bun
language: go
aliases:
  - { name: "bun.{NewDB,Tx,IDB,Conn}() bun.DB().BeginTx()", as: bun.DB() }
  - name: >-
      bun.DB().New{Select,Insert,Update,Delete}() bun.{Select,Insert,Update,Delete}Query()
      bun.Query().{Model,Table,TableExpr,Column,ColumnExpr,Where,WhereOr,WherePK,WhereGroup,Join,JoinOn,Relation,Group,GroupExpr}()
      bun.Query().{Having,Order,OrderExpr,Limit,Offset,Set,On,Returning,Distinct,Apply}()
    as: bun.Query()
summaries:
  - { call: bun.Query().Model, when: { spelled: New_(Insert|Update) }, saves: { in: database, value: 0 } }
  - { call: bun.Query().Model, when: { spelled: New_Select }, loads: { in: database, under: 0, into: 0 } }
  - { call: "bun.{Ident,Name,In} bun.Query().{Model,Table,Column,Order,Group,Relation}", passes: nothing }
sinks:
  - call: >-
      bun.Query().{Where,WhereOr,Having,Join,JoinOn,Set,On,Returning,TableExpr,ColumnExpr,GroupExpr,OrderExpr}
      bun.DB().NewRaw bun.{Safe,SafeQuery}
    weakness: sql-injection
examples:
  sql-injection:
    fires:
      - |
        var db *bun.DB
        db.NewSelect().Model(&users).OrderExpr(value).Scan(r.Context())
    quiet:
      - |
        var db *bun.DB
        db.NewSelect().Model(&users).Where("? = ?", bun.Ident(value), value).Order(value).Scan(r.Context())
