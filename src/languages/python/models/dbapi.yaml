library: dbapi
language: python
# Drivers share these method names, and their connections are mostly handed around without a type.
sinks:
  - call: "*.{execute,executemany,executescript,exec_driver_sql,execute_sql,execute_query,execute_query_dict,execute_fetchall,fetch,fetchrow,fetchval,fetch_all,fetch_one,fetch_val}"
    when: { test: runs-sql, not: { matches: '^(sqlalchemy|sqlmodel)\.' } }
    argument: 0|query
    weakness: sql-injection
    untraced: sql
  - { call: "$*.{query,sql,raw,command,prepare}", when: { kind: sql }, weakness: sql-injection }
  - call: >-
      duckdb.{sql,query} {duckdb,pyspark,clickhouse_connect,google.cloud.bigquery}*().{sql,query,query_df,command}
      asyncpg.*().{prepare,cursor,copy_from_query}
    weakness: sql-injection
sanitisers:
  - { call: "{pymysql,MySQLdb}*.{escape_string,escape,literal}", clears: [sql-injection] }
examples:
  sql-injection:
    fires:
      - |-
        cursor.execute("SELECT * FROM users WHERE name = '%s'" % value)
      - |-
        query = f"SELECT * FROM users WHERE name = '{value}'"
        get_db().cursor().execute(query)
      - |-
        parts = ["SELECT * FROM t WHERE 1 = 1"]
        parts.append("AND a = " + value)
        conn.execute(" ".join(parts))
      - |-
        class Query:
            def __init__(self, name):
                self.name = name
            @property
            def text(self):
                return "SELECT * FROM t ORDER BY " + self.name
        cursor.execute(Query(value).text)
      - |-
        import duckdb
        duckdb.sql(f"SUMMARIZE {value}")
      - |-
        def sales(warehouse):
            warehouse.query(f"SELECT * FROM sales WHERE region = '{value}'")
    quiet:
      - |-
        cursor.execute("SELECT * FROM users WHERE name = %s", (value,))
      - |-
        cursor.execute(f"SELECT * FROM users WHERE id = {int(value)}")
      - |-
        cursor.execute("SELECT * FROM users WHERE id = %d" % value)
      - |-
        if value not in ("name", "age"):
            abort(400)
        cursor.execute(f"SELECT * FROM users ORDER BY {value}")
      - |-
        column = {"n": "name", "a": "age"}.get(value, "id")
        cursor.execute(f"SELECT * FROM users ORDER BY {column}")
      - |-
        marks = ",".join("?" for _ in value.split(","))
        cursor.execute(f"SELECT * FROM t WHERE id IN ({marks})", value.split(","))
      - |-
        flash(f"Select a size from the {value} range")
      - |-
        # cursor.execute("SELECT * FROM t WHERE a = " + value)
        note = "never call cursor.execute(query + value)"
      - |-
        workflow.execute(value)
      - |-
        if value and value not in COLUMNS:
            abort(400)
        cursor.execute(f"SELECT * FROM users ORDER BY {value}")
      - |-
        def search(index):
            index.query(value)
      - |-
        from pymysql.converters import escape_string
        cursor.execute("SELECT * FROM t WHERE a = '%s'" % escape_string(value))
