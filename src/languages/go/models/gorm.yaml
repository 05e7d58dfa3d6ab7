library: GORM
language: go
aliases:
  - name: >-
      gorm.Open() gorm.DB().{Model,Table,Where,Or,Not,Select,Omit,Distinct,Joins,InnerJoins,Preload,Group,Having,Order,Limit,Offset}()
      gorm.DB().{Scopes,Unscoped,Session,WithContext,Debug,Begin,Clauses,Set,Attrs,Assign,Raw,Count,Find,First}()
    as: gorm.DB()
summaries:
  # A record that says what to look for is overwritten by the row that is found.
  - { call: "gorm.DB().{First,Last,Take}", when: { kind: instance }, fills: 0, reads: sql.row }
  - {
      call: "gorm.DB().{Create,CreateInBatches,Save,FirstOrCreate,Updates,UpdateColumns}",
      saves: { in: database, value: 0 },
    }
  - { call: "gorm.DB().{First,Last,Take,Find,Scan}", loads: { in: database, under: 0, into: 0 } }
  - {
      call: "gorm.DB().{Model,Omit,Preload,Limit,Offset,Set,Attrs,Assign,Update,UpdateColumn,Clauses}",
      passes: nothing,
    }
  # A typed column, of gorm.io/gen, goqu or ent, binds what it is compared with.
  - call: "*.{Eq,EQ,Neq,NEQ,Gt,GT,Gte,GTE,Lt,LT,Lte,LTE,Like,NotLike,ILike,In,NotIn,Between,FieldEQ,FieldContains,FieldIn}"
    passes: nothing
sinks:
  - call: gorm.DB().{Where,Or,Not,Having,Order,Group,Select,Distinct,Joins,InnerJoins,Table,Pluck} gorm.Expr clause.Expr.SQL=
    when: { not: &not-text { any: [{ kind: container }, { kind: instance }] } }
    untraced: sql
    weakness: sql-injection
  - call: "*.{Where,Order}"
    when:
      any: [{ kind: sql }, { spelled: '(?i)\b(gorm|db|tx)\b' }]
      not: { any: [*not-text, { spelled: '^bun\.' }] }
    untraced: sql
    weakness: sql-injection
  # Text after the destination is a condition, even where it was meant as a key.
  - call: "*.{First,Last,Take,Find,Delete,FirstOrCreate,FirstOrInit,Preload}"
    argument: 1
    when:
      spelled: '^gorm\.DB\(\)|^\$?(\w{1,60}\.)?(db|DB)\.'
      not: { any: [{ of: 1, kind: container }, { of: 1, kind: instance }, { matches: "(?i)ctx|context" }] }
    weakness: sql-injection
  # Unless the first has a ?, each argument is a column.
  - { call: "gorm.DB().{Select,Distinct}", when: { not: { text: "[?@]" } }, argument: all, weakness: sql-injection }
  - {
      call: "gorm.DB().Order",
      when: { of: 0.Column.Raw, is: [true] },
      argument: 0.Column.Name,
      weakness: sql-injection,
    }
  - { call: clause.NamedExpr.SQL=, weakness: sql-injection }
examples:
  sql-injection:
    fires:
      - |
        var store *gorm.DB
        store.Model(&User{}).Where("active = ?", true).Order(value + " desc").Find(&users)
      - |
        var store *gorm.DB
        store.Group(value).Find(&users)
      - db.First(&user, value)
      - |-
        var store *gorm.DB
        store.Select([]string{"id", value}).Find(&users)
      - |-
        var store *gorm.DB
        store.Order(clause.OrderByColumn{Column: clause.Column{Name: value, Raw: true}})
    quiet:
      - |-
        var store *gorm.DB
        store.Select("coalesce(name, ?)", value).Find(&users)
      - |
        var store *gorm.DB
        store.Where("name LIKE ?", "%"+value+"%").Or(map[string]any{"name": value}).Find(&users)
      - "db.Order(clause.OrderByColumn{Column: clause.Column{Name: value}}).Find(&users)"
      - db.Where(columns.Name.Eq(value)).Find(&users)
      - db.First(&user, "id = ?", value)
