library: neo4j
language: python
sinks:
  - { call: "neo4j.*().{run,execute_query} py2neo.Graph().{run,evaluate}", argument: 0|query, weakness: sql-injection }
fixes:
  sql-injection: >-
    Keep the query constant and pass the value as a parameter: session.run("MATCH (u {name: $name}) RETURN u", name=name).
examples:
  sql-injection:
    fires:
      - |-
        from neo4j import GraphDatabase
        GraphDatabase.driver(URI).session().run("MATCH (u) WHERE u.name = '%s' RETURN u" % value)
    quiet:
      - |-
        from neo4j import GraphDatabase
        GraphDatabase.driver(URI).session().run("MATCH (u {name: $name}) RETURN u", name=value)
