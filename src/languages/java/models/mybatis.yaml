library: mybatis
language: java
# A mapper's method is read as a call of its annotation, with its arguments pasted into the ${} holes.
records:
  - { decorated: TableName }
sinks:
  - { call: "@Select @Insert @Update @Delete", weakness: sql-injection }
  - {
      call: "SQL().{WHERE,ORDER_BY,GROUP_BY,HAVING,FROM,SELECT,SET} SQL().*.{WHERE,ORDER_BY,GROUP_BY,HAVING,FROM,SET}",
      weakness: sql-injection,
    }
  - { call: "{Lambda,}{Query,Update}Wrapper*.{last,apply,having,exists,notExists,setSql}", weakness: sql-injection }
  - { call: "{Lambda,}{Query,Update}Wrapper*.{inSql,notInSql}", argument: 1, weakness: sql-injection }
examples:
  sql-injection:
    fires:
      - |
        --- Page.java
        interface Users { @Select("SELECT * FROM users ORDER BY ${column}") List<User> sorted(@Param("column") String by); }
        class Page { Users users; @GetMapping("/") Object show(@RequestParam String by) { return users.sorted(by); } }
      - new QueryWrapper<User>().eq("active", true).last("ORDER BY " + value);
    quiet:
      - |
        --- Page.java
        interface Users { @Select("SELECT * FROM ${table} WHERE name = #{name}") List<User> named(String table, String name); }
        class Page { Users users; @GetMapping("/") Object show(@RequestParam String name) { return users.named("users", name); } }
      - new QueryWrapper<User>().apply("name = {0}", value);
