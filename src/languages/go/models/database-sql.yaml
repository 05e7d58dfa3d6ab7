library: database/sql and sqlx
language: go
aliases:
  - name: >-
      sql.{Open,OpenDB,Tx,Conn}() sqlx.{Open,MustOpen,Connect,MustConnect,ConnectContext,NewDb,DB,Tx,Conn}()
      sql.DB().{Begin,BeginTx,Beginx,BeginTxx,MustBegin,MustBeginTx,Conn,Connx,Unsafe}() sql.DB().{DB,Tx}
    as: sql.DB()
  - name: sql.DB().{Prepare,Preparex,PrepareNamed}{,Context}() sql.DB().{Stmt,StmtContext}() sqlx.{Stmt,NamedStmt}()
    as: sql.Stmt()
sanitisers:
  - { call: "pq.{QuoteIdentifier,QuoteLiteral}", clears: [sql-injection] }
summaries:
  - { call: "sqlx.{In,Named} sql.DB().{Rebind,BindNamed}", returns: 0 }
  - { call: sqlx.Rebind, returns: 1 }
  - call: "*.{Query,QueryRow,Queryx,QueryRowx,Exec,MustExec}{,Context}"
    when: &statement { any: [{ kind: sql }, { of: 1, kind: sql }, { of: receiver, kind: sql }] }
    builtin: statement
  - { call: "*.{Prepare,Preparex}{,Context}", when: *statement, builtin: prepared }
  - { call: sql.Rows().Scan, builtin: scan }
  # The statement's summary reads what was stored through these two.
  - { call: sql.table, loads: { in: database, under: 0 } }
  - { call: sql.column, as_method: getattr }
  - { call: "sql.Stmt().{Query,QueryRow,Queryx,QueryRowx,Exec}{,Context}", passes: nothing }
  - { call: sql.DB().NamedExec, saves: { in: database, value: 1 } }
  - { call: sql.DB().NamedExecContext, saves: { in: database, value: 2 } }
  - { call: "sql.DB().{Get,Select} *.StructScan", loads: { in: database, under: 0, into: 0 } }
  - { call: "sql.DB().{GetContext,SelectContext}", loads: { in: database, under: 1, into: 1 } }
sinks:
  # A database is often behind an interface, so a call also counts if it is given SQL or is named for one.
  - call: "*.{Query,QueryRow,Queryx,QueryRowx,Exec,MustExec,Prepare,Preparex,PrepareNamed,NamedExec,NamedQuery,Raw}"
    when:
      any: [{ kind: sql }, &database { spelled: "(?i)(^|[^a-z])(sqlx?|g?orm|pgx(pool)?|db|tx|conn)([^a-z]|$)" }]
      not: { any: [{ kind: container }, { kind: instance }, &prepared { spelled: 'Prepare\w{0,40}\(\)|[Ss]tmt' }] }
    untraced: sql
    weakness: sql-injection
  - call: "*.{Query,QueryRow,Queryx,QueryRowx,Exec,MustExec,Prepare,Preparex,NamedExec,NamedQuery}Context"
    argument: 1
    when:
      any: [{ of: 1, kind: sql }, *database]
      not: { any: [{ of: 1, kind: container }, { of: 1, kind: instance }, *prepared] }
    untraced: sql
    weakness: sql-injection
  - call: "*.{Query,QueryRow,Exec,Get,Select}"
    argument: 1
    when: { of: 1, kind: sql, not: { any: [{ kind: constant }, { kind: sql }] } }
    weakness: sql-injection
  - { call: "sql.DB().{Get,Select}", argument: 1, weakness: sql-injection }
  - { call: "sql.DB().{GetContext,SelectContext} sqlx.{Get,Select}", argument: 2, weakness: sql-injection }
  - { call: "*.{GetContext,SelectContext}", argument: 2, when: { of: 2, kind: sql }, weakness: sql-injection }
  - { call: "sqlx.{GetContext,SelectContext}", argument: 3, weakness: sql-injection }
examples:
  sql-injection:
    fires:
      - db.Query("SELECT * FROM users WHERE name = '" + value + "'")
      - |
        query := fmt.Sprintf("SELECT * FROM users ORDER BY %s", value)
        rows, err := db.QueryContext(r.Context(), query)
      - |
        var store *sqlx.DB
        store.Select(&users, baseQuery+value)
    quiet:
      - db.Query("SELECT * FROM users WHERE name = $1", value)
      - |
        stmt, _ := db.Prepare("SELECT * FROM users WHERE name = ?")
        stmt.Query(value)
      - |
        query, args, _ := sqlx.In("SELECT * FROM users WHERE name IN (?)", strings.Split(value, ","))
        db.Query(query, args...)
  xss:
    fires:
      - |
        insert, _ := db.Prepare("INSERT INTO notes (state, body_text) VALUES (?, ?)")
        insert.Exec("new", value)
        var body string
        db.QueryRow("SELECT body_text FROM notes").Scan(&body)
        fmt.Fprintf(w, "<p>%s</p>", body)
    quiet:
      - |
        db.Exec("UPDATE drafts SET state = 'seen' WHERE owner = ?", value)
        var owner string
        db.QueryRow("SELECT owner FROM drafts").Scan(&owner)
        fmt.Fprintf(w, "<p>%s</p>", owner)
