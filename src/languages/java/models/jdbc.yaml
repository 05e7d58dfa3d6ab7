library: jdbc
language: java
aliases:
  - { name: "*.createStatement()", as: Statement() }
sinks:
  # These names abound, so the call must be given SQL or belong to something of a database.
  - call: >-
      *.{execute,executeQuery,executeUpdate,executeLargeUpdate,addBatch,prepareStatement,prepareCall,update,batchUpdate}
      *.{query,queryForObject,queryForList,queryForMap,queryForRowSet,queryForStream,queryForInt,queryForLong}
    when:
      not: { kind: instance }
      any: [{ kind: sql }, { spelled: 'Statement|\bConnection\(|[Jj]dbc|QueryRunner|\.prepare' }]
    untraced: sql
    weakness: sql-injection
  - { call: DriverManager.getConnection, when: { text: '^(jdbc:(\w+:)?(//)?)?\0' }, weakness: ssrf }
examples:
  sql-injection:
    fires:
      - statement.executeQuery("SELECT * FROM users WHERE name = '" + value + "'");
      - connection.createStatement().execute(value);
      - |
        StringBuilder sql = new StringBuilder("SELECT * FROM t");
        sql.append(" WHERE a = ").append(value);
        connection.prepareStatement(sql.toString());
    quiet:
      - |
        PreparedStatement query = connection.prepareStatement("SELECT * FROM users WHERE name = ?");
        query.setString(1, value);
      - |
        int id = Integer.parseInt(value);
        statement.executeQuery("SELECT * FROM users WHERE id = " + id);
      - |
        if (!value.matches("[a-z]+")) throw new IllegalArgumentException();
        statement.executeQuery("SELECT * FROM users ORDER BY " + value);
      - index.query(value);
  ssrf:
    fires:
      - DriverManager.getConnection(value);
    quiet:
      - DriverManager.getConnection(URL, value, password);
