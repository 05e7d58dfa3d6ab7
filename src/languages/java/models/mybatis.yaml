library: mybatis
language: java
# With MyBatis-Plus and PageHelper. A mapper's method is read as a call of its annotation, with its arguments pasted into
# the ${} holes.
aliases:
  - { name: "Wrappers.{query,update}() {Query,Update}ChainWrapper()", as: QueryWrapper() }
  - { name: "*.{lambdaQuery,lambdaUpdate}() Lambda{Query,Update}ChainWrapper()", as: LambdaQueryWrapper() }
records:
  - { decorated: TableName }
sinks:
  - {
      call: "@Select @Insert @Update @Delete @SelectProvider @InsertProvider @UpdateProvider @DeleteProvider",
      weakness: sql-injection,
    }
  - call: >-
      SQL()*.{WHERE,ORDER_BY,GROUP_BY,HAVING,FROM,SELECT,SELECT_DISTINCT,SET,VALUES,LIMIT,OFFSET,JOIN,INNER_JOIN,LEFT_OUTER_JOIN}
      {*.,$,}{WHERE,ORDER_BY,GROUP_BY,HAVING}
    argument: all
    weakness: sql-injection
  # A wrapper's methods may take a condition first.
  - call: "{Lambda,}{Query,Update}Wrapper*.{last,first,apply,having,exists,notExists,setSql}"
    weakness: sql-injection
  - call: "{Lambda,}{Query,Update}Wrapper*.{last,first,apply,having,exists,notExists,setSql}"
    when: { not: { text: "[ {]" } }
    argument: 1
    weakness: sql-injection
  - {
      call: "{Lambda,}{Query,Update}Wrapper*.{inSql,notInSql,gtSql,geSql,ltSql,leSql}",
      argument: -1,
      weakness: sql-injection,
    }
  # Outside a lambda wrapper, a column is text.
  - {
      call: "{Query,Update}Wrapper*.{orderBy,orderByAsc,orderByDesc,groupBy,select}",
      argument: -1,
      weakness: sql-injection,
    }
  - {
      call: "{Query,Update}Wrapper*.{eq,ne,gt,ge,lt,le,like,likeLeft,likeRight,notLike,set}",
      argument: -2,
      weakness: sql-injection,
    }
  - {
      call: "OrderItem.{asc,desc,ascs,descs} {PageHelper,PageMethod}.orderBy PageHelper.*.{setOrderBy,setUnsafeOrderBy}",
      weakness: sql-injection,
    }
  - { call: "{PageHelper,PageMethod}.startPage", argument: 2, weakness: sql-injection }
examples:
  sql-injection:
    fires:
      - |
        --- Page.java
        interface Users { @Select("SELECT * FROM users ORDER BY ${column}") List<User> sorted(@Param("column") String by); }
        class Page { Users users; @GetMapping("/") Object show(@RequestParam String by) { return users.sorted(by); } }
      - new QueryWrapper<User>().eq("active", true).last("ORDER BY " + value);
      - |-
        --- Page.java
        interface Users { @SelectProvider(type = Statements.class, method = "sort") List<User> sorted(String by); }
        class Statements { public String sort(String by) { return "SELECT * FROM users ORDER BY " + by; } }
        class Page { Users users; @GetMapping("/") Object show(@RequestParam String by) { return users.sorted(by); } }
      - |-
        new QueryWrapper<User>().eq("active", true).orderByDesc(value);
      - |-
        Wrappers.<User>lambdaQuery().apply(value != null, "name = " + value);
      - |-
        PageHelper.startPage(1, 20, value);
    quiet:
      - |-
        --- Page.java
        interface Users { @SelectProvider(type = Statements.class, method = "name") List<User> named(String name); }
        class Statements { public String name(String name) { return "SELECT * FROM users" + (name == null ? "" : " WHERE name = #{name}"); } }
        class Page { Users users; @GetMapping("/") Object show(@RequestParam String name) { return users.named(name); } }
      - |-
        new QueryWrapper<User>().like(value != null, "name", value).orderBy(true, value.equals("up"), "name");
      - |
        --- Page.java
        interface Users { @Select("SELECT * FROM ${table} WHERE name = #{name}") List<User> named(String table, String name); }
        class Page { Users users; @GetMapping("/") Object show(@RequestParam String name) { return users.named("users", name); } }
      - new QueryWrapper<User>().apply("name = {0}", value);
