library: database/sql
language: go
sanitisers:
  - { call: "pq.{QuoteIdentifier,QuoteLiteral}", clears: [sql-injection] }
sinks:
  - call: "*.{Query,QueryRow,Queryx,QueryRowx,Exec,MustExec,Prepare,Raw,Where,Order}"
    when:
      any: [{ kind: sql }, { spelled: '(?i)\b(sqlx?|gorm|pgx\w{0,9}|db|tx|conn)\b' }]
      not: { any: [{ kind: container }, { kind: instance }, { spelled: 'Prepare\w{0,40}\(\)|[Ss]tmt' }] }
    untraced: sql
    weakness: sql-injection
  - call: "*.{QueryContext,QueryRowContext,ExecContext,PrepareContext}"
    argument: 1
    when:
      any: [{ of: 1, kind: sql }, { spelled: '(?i)\b(sqlx?|gorm|pgx\w{0,9}|db|tx|conn)\b' }]
      not: { any: [{ of: 1, kind: container }, { of: 1, kind: instance }, { spelled: 'Prepare\w{0,40}\(\)|[Ss]tmt' }] }
    untraced: sql
    weakness: sql-injection
  - call: "*.{Query,QueryRow,Exec,Get,Select}"
    argument: 1
    when: { of: 1, kind: sql, not: { kind: constant } }
    weakness: sql-injection
  - { call: "*.{GetContext,SelectContext}", argument: 2, when: { of: 2, kind: sql }, weakness: sql-injection }
  # GORM takes a lone text after the destination for a condition.
  - call: "*.{First,Last,Take,Find,Delete}"
    argument: 1
    when:
      {
        arguments: 2,
        spelled: '(?i)\b(gorm|db)\b',
        not: { any: [{ of: 1, kind: container }, { of: 1, kind: instance }] },
      }
    weakness: sql-injection
examples:
  sql-injection:
    fires:
      - db.Query("SELECT * FROM users WHERE name = '" + value + "'")
      - |
        query := fmt.Sprintf("SELECT * FROM users ORDER BY %s", value)
        rows, err := db.QueryContext(r.Context(), query)
      - |
        var text strings.Builder
        text.WriteString("DELETE FROM t WHERE id = ")
        text.WriteString(value)
        db.Exec(text.String())
      - |
        var body struct{ Name string }
        json.NewDecoder(r.Body).Decode(&body)
        db.Exec("DELETE FROM t WHERE name = " + body.Name)
    quiet:
      - db.Query("SELECT * FROM users WHERE name = $1", value)
      - |
        id, err := strconv.Atoi(value)
        if err != nil { return }
        db.Query(fmt.Sprintf("SELECT * FROM users WHERE id = %v", id))
      - |
        switch value {
        case "name", "age":
        default:
          return
        }
        db.Query("SELECT * FROM users ORDER BY " + value)
      - |
        stmt, _ := db.Prepare("SELECT * FROM users WHERE name = ?")
        stmt.Query(value)
