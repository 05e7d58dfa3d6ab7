import { expect, test } from "vitest";
import { listed, review } from "../../../../support/review/support.ts";

const XML = "src/main/resources/mapper/UserMapper.xml";
const pasted = (name: string) => `\${${name}}`;
const mapper = (...statements: string[]) => ({
  [XML]: `<mapper namespace="shop.UserMapper">\n${statements.join("\n")}\n</mapper>\n`,
});
const select = (id: string, sql: string) => `<select id="${id}">SELECT * FROM users ${sql}</select>`;
const JAVA = {
  "src/main/java/shop/UserMapper.java": `package shop;
public interface UserMapper {
  List<User> named(@Param("name") String text, @Param("table") String table);
  List<User> search(Search search);
  List<User> among(@Param("ids") List<String> ids);
  List<User> sorted(String by);
}`,
  "src/main/java/shop/Search.java":
    "package shop;\n@Data public class Search { private String order; private int page; }",
  "src/main/java/shop/Users.java": `package shop;
@RestController public class Users {
  @Autowired private UserMapper users;
  @GetMapping("/a") Object a(@RequestParam String name) { return users.named(name, "users"); }
  @PostMapping("/b") Object b(@RequestBody Search search) { return users.search(search); }
  @GetMapping("/c") Object c(@RequestParam List<String> ids) { return users.among(ids); }
  @GetMapping("/d") Object d(@RequestParam String by) { return users.sorted(by); }
}`,
};
const security = (report: Awaited<ReturnType<typeof review>>) =>
  report.findings.filter(({ kind }) => kind === "security");

test("input that reaches a pasted value of an XML mapper is found at that value", async () => {
  const statements = mapper(
    select("named", `JOIN ${pasted("table")} WHERE name = #{name} <!-- ${pasted("name")} -->`),
    `<sql id="order">ORDER BY ${pasted("order")}</sql>`,
    select("search", '<include refid="order"/>'),
    select("among", `WHERE id IN <foreach collection="ids" item="id">${pasted("id")}</foreach>`),
    select("sorted", `<if test="by == 'name' or by == 'age'">ORDER BY ${pasted("by")}</if>`),
  );
  const findings = security(await review({}, { ...JAVA, ...statements }));
  expect(listed({ findings })).toEqual([3, 5].map((line) => `critical java/sql-injection ${XML}:${line}`));
});

test("a change of the XML alone answers for the hole that it opens, and gets its patch", async () => {
  const old = select("sorted", `ORDER BY ${pasted("by")}`);
  const base = { ...JAVA, ...mapper(old, select("named", "WHERE name = #{name}")) };
  const findings = security(await review(base, mapper(old, select("named", `WHERE name = '${pasted("name")}'`))));
  expect(findings).toMatchObject([
    {
      file: XML,
      line_start: 3,
      suggested_patch: expect.stringContaining('+<select id="named">SELECT * FROM users WHERE name = #{name}<'),
    },
  ]);
  expect(findings[0]?.flow?.map(({ file }) => file.split("/").at(-1))).toEqual(
    expect.arrayContaining(["Users.java", "UserMapper.xml"]),
  );
});
