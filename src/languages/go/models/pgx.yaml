library: pgx
language: go
aliases:
  - name: pgx.{Connect,ConnectConfig,Tx}() pgxpool.{New,NewWithConfig,Connect,Pool,Conn}() pgx.Conn().{Begin,BeginTx,Acquire,Conn}()
    as: pgx.Conn()
sanitisers:
  - { call: "*.Sanitize", when: { arguments: 0, of: receiver, kind: container }, clears: [sql-injection] }
sinks:
  - {
      call: "pgx.Conn().{Query,QueryRow,Exec}",
      argument: 1,
      when: { not: { kind: constant } },
      untraced: sql,
      weakness: sql-injection,
    }
  - { call: pgx.Batch().Queue, weakness: sql-injection }
  - { call: "pgx.Conn().Prepare", argument: 2, weakness: sql-injection }
  - { call: "pgxscan.{Get,Select}", argument: 3, weakness: sql-injection }
examples:
  sql-injection:
    fires:
      - |
        var pool *pgxpool.Pool
        pool.Query(r.Context(), baseQuery+value)
    quiet:
      - |
        var pool *pgxpool.Pool
        pool.Query(r.Context(), baseQuery, value)
      - pool.Query(r.Context(), "SELECT * FROM "+pgx.Identifier{value}.Sanitize())
