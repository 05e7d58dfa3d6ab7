library: pandas
language: python
sinks:
  - { call: "pandas.{read_sql,read_sql_query} polars.read_database", weakness: sql-injection, untraced: sql }
  - call: >-
      pandas.eval pandas.*().{query,eval} numexpr.evaluate sympy.{sympify,parse_expr}
      sympy.parsing.sympy_parser.parse_expr
    weakness: code-injection
  - { call: pandas.read_pickle, weakness: unsafe-deserialization }
  - call: >-
      {pandas,polars}.{read_csv,read_table,read_excel,read_parquet,read_feather}
      pandas.*().{to_csv,to_excel,to_json,to_parquet,to_pickle}
    picks: location
    weakness: path-traversal
examples:
  code-injection:
    fires:
      - |-
        import pandas
        pandas.read_csv("sales.csv").query(f"region == '{value}'")
    quiet:
      - |-
        import pandas
        pandas.read_csv("sales.csv").query("region == @value")
  path-traversal:
    fires:
      - |-
        import pandas
        pandas.read_csv(value)
    quiet:
      - |-
        import pandas
        pandas.read_csv(request.files["sheet"])
      - |-
        import io, pandas
        pandas.read_csv(io.StringIO(value))
  sql-injection:
    fires:
      - |-
        import pandas
        pandas.read_sql("SELECT * FROM sales ORDER BY " + value, connection)
  unsafe-deserialization:
    fires:
      - |-
        import pandas
        pandas.read_pickle(request.files["table"])
