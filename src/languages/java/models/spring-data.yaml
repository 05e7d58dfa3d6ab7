library: spring-data
language: java
# JdbcTemplate's methods are found by name, in jdbc.yaml.
records:
  - { decorated: Document RedisHash }
sinks:
  - { call: "{JdbcClient,DatabaseClient}*.sql", untraced: sql, weakness: sql-injection }
  - call: "{MongoTemplate,MongoOperations,ReactiveMongoTemplate}().{find,findOne,findAndModify,findAndRemove,count,exists,remove,updateFirst,updateMulti}"
    weakness: nosql-injection
  # A direction may come first, and is one of two constants.
  - { call: "JpaSort.unsafe JpaSort.*.andUnsafe", argument: [-1, 1...], weakness: sql-injection }
summaries:
  - call: "*.{save,saveAll,saveAndFlush,saveAllAndFlush,insert}"
    when: { spelled: "(?i)repo|dao|mongo" }
    saves: { in: database, value: 0 }
  - { call: BasicQuery, parses: true, from: 0 }
  # These bind their values, or check a name against the entity's properties.
  - {
      call: "Criteria.where Criteria.*.{is,ne,in,regex,and} Sort.by {Sort.,}Direction.{fromString,valueOf} PageRequest.of Example.of MapSqlParameterSource",
      passes: nothing,
    }
examples:
  sql-injection:
    fires:
      - JdbcClient.create(source).sql("SELECT * FROM t ORDER BY " + value);
      - users.findAll(JpaSort.unsafe(value));
      - |-
        users.findAll(JpaSort.unsafe(Sort.Direction.DESC, value));
    quiet:
      - |-
        users.findAll(JpaSort.unsafe(Sort.Direction.fromString(value), "length(name)"));
      - JdbcClient.create(source).sql("SELECT * FROM t WHERE a = ?").param(value);
      - users.findAll(Sort.by(value));
  nosql-injection:
    fires:
      - |
        new MongoTemplate(factory).find(new BasicQuery("{name: '" + value + "'}"), User.class);
    quiet:
      - new MongoTemplate(factory).find(new Query(Criteria.where("name").is(value)), User.class);
