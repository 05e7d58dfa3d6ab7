library: psycopg
language: python
aliases:
  - { name: psycopg2, as: psycopg }
  - { name: psycopg2.sql, as: psycopg.sql }
  - { name: psycopg2.extras, as: psycopg.extras }
  - { name: psycopg2.extensions, as: psycopg.extensions }
sinks:
  - { call: "psycopg.sql.SQL *.{mogrify,copy_expert}", weakness: sql-injection }
  - { call: "psycopg.extras.{execute_values,execute_batch}", argument: 1|sql, weakness: sql-injection }
sanitisers:
  - call: "psycopg.sql.{Identifier,Literal,Placeholder} psycopg.extensions.{quote_ident,adapt,QuotedString}"
    clears: [sql-injection]
summaries:
  - { call: "psycopg.sql.SQL().{format,join}", passes: nothing }
examples:
  sql-injection:
    fires:
      - |-
        from psycopg2 import sql
        cursor.execute(sql.SQL("SELECT * FROM t ORDER BY " + value))
    quiet:
      - |-
        from psycopg import sql
        cursor.execute(sql.SQL("SELECT * FROM t ORDER BY {}").format(sql.Identifier(value)))
