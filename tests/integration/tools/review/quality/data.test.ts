import { expect, test } from "vitest";
import { checkFilters } from "../../../../../src/tools/review/quality/data/lost-filters.ts";
import { checkModels } from "../../../../../src/tools/review/quality/data/missing-migrations.ts";
import { checkMigrations } from "../../../../../src/tools/review/quality/migrations.ts";
import { type Cases, outcomes } from "../../../../support/review/changes.ts";

const IN_FUNCTION: Record<string, (body: string) => string> = {
  py: (body) => `def clear(user):\n    ${body.replaceAll("\n", "\n    ")}\n`,
  ts: (body) => `async function clear(id) {\n${body};\n}\n`,
  go: (body) => `package a; func clear(id int) {\n${body}\n}\n`,
  java: (body) => `class A { void clear(long id) {\n${body};\n} }\n`,
  sql: (body) => `SELECT 1;\r\n${body};\r\n`,
  xml: (body) => `<mapper namespace="a.A"><delete id="clear">\n${body}\n</delete></mapper>\n`,
};

/** What stands between « and » goes, and what follows a ¦ in it takes its place. */
function edits(rows: string[], expected: (kind: string) => string): Cases {
  return Object.fromEntries(
    rows.map((row, at) => {
      const [kind = ""] = row.split(" ");
      const side = (part: string) => ({
        [`a.${kind}`]: IN_FUNCTION[kind]?.(row.slice(kind.length + 1).replace(/«([^¦»]*)¦?([^»]*)»/g, part)) ?? "",
      });
      return [`${at} ${row}`.slice(0, 90), [side("$1"), side("$2"), expected(kind)]];
    }),
  );
}

test("finds a delete or an update that lost its filter", async () => {
  const rows = [
    'py cursor.execute("DELETE FROM carts« WHERE user_id = %s»"«, (user,)»)',
    'py cursor.execute("UPDATE carts SET note = %s"« " WHERE id = %s"», args)',
    "py Cart.objects.«filter(user=user)¦all()».delete()",
    "py Cart.objects«.filter(user=user)».update(paid=True)",
    "py user.carts.«filter(old=True)¦all()».delete()",
    "py Cart.query«.filter_by(user=user)».delete()",
    "py session.query(Cart)«.filter(Cart.user == user)».delete(synchronize_session=False)",
    "py session.execute(update(Cart)«.where(Cart.id == 1)».values(paid=True))",
    "py carts = Cart.objects.«filter(user=user)¦all()»; carts.delete()",
    'py db.carts.delete_many({«"user": user»})',
    "ts await pool.query(`DELETE FROM carts WHERE «id = $1¦1=1»`)",
    'ts await knex("carts")«.where({ id })».del()',
    "ts await prisma.cart.deleteMany(«{ where: { id } }»)",
    "ts await prisma.cart.updateMany({ «where: { id }, »data: { paid: true } })",
    "ts await Cart.destroy({ where: {« id »} })",
    "ts await Cart.updateMany({« id »}, { paid: true })",
    'ts await carts.createQueryBuilder().delete().from(Cart)«.where("id = :id", { id })».execute()',
    "ts await this.cartRepository.delete({« id »})",
    "ts await db.delete(carts)«.where(eq(carts.id, id))»",
    "go db.Exec(`UPDATE carts SET paid = $1« WHERE id = $2»`, true«, id»)",
    'go db«.Where("id = ?", id)».Delete(&Cart{})',
    'go db.Model(&Cart{})«.Where("id = ?", id)».Update("paid", true)',
    'go sq.Delete("carts")«.Where(sq.Eq{"id": id})».RunWith(db).Exec()',
    'java jdbc.update("DELETE FROM carts"« + " WHERE id = ?", id»)',
    "java dsl.deleteFrom(CARTS)«.where(CARTS.ID.eq(id))».execute()",
    "sql DELETE FROM carts« WHERE paid»",
    "xml DELETE FROM carts« <where>id = #{id}</where>»",
  ];
  const { found, expected } = await outcomes(
    checkFilters,
    edits(rows, (kind) => `high a.${kind}:2`),
  );
  expect(found).toEqual(expected);
});

test("is quiet where the filter moved, or the write never had one", async () => {
  const rows = [
    'py cursor.execute("DELETE FROM carts «WHERE id = 1"¦" + condition»)',
    'py cursor.execute(f"DELETE FROM carts «WHERE id = 1¦{condition}»")',
    'py sql = "DELETE FROM carts« WHERE id = 1"¦"\nsql += condition»',
    'py cursor.execute("DELETE FROM carts")«\ncursor.execute("DELETE FROM carts WHERE id = 1")»',
    "py «Cart.objects.filter(id=1)¦cart».delete()",
    "py carts = Cart.objects«¦.all()\ncarts = carts».filter(user=user)\ncarts.delete()",
    "py statement = delete(Cart)«¦\nstatement = statement».where(Cart.id == 1)",
    "py carts«.filter(user=user)».delete()",
    "py Cart.objects.«filter(paid=False)¦unpaid()».delete()",
    "ts await prisma.cart.deleteMany(«{ where: { id } }¦options»)",
    "ts await prisma.cart.deleteMany({ where«: { id }» })",
    'ts const query = knex("carts").del()«¦;\nquery».where({ id })',
    'go db«.Where("id = ?", id)».Delete(&cart)',
    'go db«.Where("id = ?", id)».Delete(&Cart{}«¦, id»)',
    'go db.Model(&cart)«.Where("id = ?", id)».Update("paid", true)',
    'go db.Exec(fmt.Sprintf("DELETE FROM carts «WHERE id = 1"¦%s", condition»))',
    'xml DELETE FROM carts «WHERE id = #{id}¦<include refid="own"/>»',
  ];
  const { found, expected } = await outcomes(
    checkFilters,
    edits(rows, () => ""),
  );
  expect(found).toEqual(expected);
});

test("finds what a migration destroys in any language, and not its way back", async () => {
  const steps = (...sql: string[]) =>
    `package db\nvar migrations = []func(){\n${sql.map((each) => `\tfunc() { tx.Exec(\`${each}\`) },\n`).join("")}}\n`;
  const added = (path: string, text: string, line?: number): Cases[string] => [
    {},
    { [path]: text },
    line ? `medium ${path}:${line}` : "",
  ];
  const { found, expected } = await outcomes(checkMigrations, {
    "one file for all": [
      { "db.go": steps("CREATE TABLE a (b int)") },
      { "db.go": steps("CREATE TABLE a (b int)", "DROP TABLE a") },
      "medium db.go:4",
    ],
    "scratch table": added("migrations.go", steps("CREATE TEMP TABLE a (b int)", "DROP TABLE a")),
    "short drop": added("migrations.go", steps("ALTER TABLE a DROP b"), 3),
    constraint: added("migrations.go", steps("ALTER TABLE a DROP CONSTRAINT b")),
    emptied: added("migrations.go", steps("DELETE FROM a"), 3),
    gorm: added(
      "migrations/a.go",
      'Migrate: func(tx *gorm.DB) error {\n\ttx.Migrator().DropColumn(&A{}, "b")\n},\nRollback: func(tx *gorm.DB) error {\n\ttx.Migrator().DropTable("c")\n},\n',
      2,
    ),
    goose: added("migrations/a.go", 'func downAddA(tx *sql.Tx) error {\n\ttx.Exec("DROP TABLE a")\n}\n'),
    message: added("migrations/a.go", 'return fmt.Errorf("drop table failed: %w", err)\n'),
    sequelize: added(
      "migrations/a.js",
      'module.exports = {\n  up: async (q) => {\n    await q.removeColumn("a", "b");\n  },\n  down: async (q) => {\n    await q.dropTable("c");\n  },\n};\n',
      3,
    ),
    csharp: added(
      "Migrations/A.cs",
      'protected override void Up(MigrationBuilder b)\n{\n  b.DropColumn(name: "b");\n}\nprotected override void Down(MigrationBuilder b)\n{\n  b.DropTable("c");\n}\n',
      3,
    ),
    laravel: added("migrations/a.php", "public function down(): void\n{\n  Schema::dropIfExists('a');\n}\n"),
    liquibase: added(
      "changelog/a.xml",
      '<databaseChangeLog><dropColumn tableName="a" columnName="b"/>\n<rollback>\n<dropTable tableName="c"/>\n</rollback>\n',
      1,
    ),
    "other code": added("report.py", 'run("DROP TABLE scratch")\n'),
  });
  expect(found).toEqual(expected);
});

test("finds a model that changed without its migration", async () => {
  const django = (...fields: string[]) => ({
    "shop/models.py": `class Order(models.Model):\n    total = models.IntegerField()\n${fields.map((each) => `    ${each}\n`).join("")}`,
  });
  const first = {
    "shop/migrations/0001_initial.py":
      "migrations.CreateModel(name='Order', fields=[('total', x), ('paid', x)])\nmigrations.CreateModel(name='Tag', fields=[('note', x)])\n",
  };
  const note = "note = models.CharField(\n        max_length=9)";
  const grows = (
    path: string,
    text: (more: string) => string,
    more: string,
    migration: string,
    line: number,
  ): Cases[string] => [
    { [path]: text(""), [migration]: "CREATE TABLE orders (total int);\n", "pom.xml": "" },
    { [path]: text(more) },
    `medium ${path}:${line}`,
  ];
  const { found, expected } = await outcomes(checkModels, {
    django: [{ ...django(), ...first }, django(note), "medium shop/models.py:3"],
    longer: [{ ...django(note), ...first }, django(note.replace("9", "99")), "low shop/models.py:3"],
    removed: [{ ...django(note), ...first }, django(), "low shop/models.py:1"],
    "new model": [
      { ...django(), ...first },
      django("pass\nclass Gift(models.Model):", note),
      "medium shop/models.py:5",
    ],
    "migrated before": [{ ...django(), ...first }, django("paid = models.BooleanField()"), ""],
    "keeps none": [django(), django(note), ""],
    unmanaged: [{ ...django(), ...first }, django(note, "class Meta:", "    managed = False"), ""],
    "only a method": [{ ...django(), ...first }, django("def f(self):", `    ${note}`), ""],
    "only help": [{ ...django(note), ...first }, django(note.replace("9", "9, help_text='a'")), ""],
    sqlalchemy: grows(
      "models.py",
      (more) => `class Order(Base):\n    __tablename__ = "orders"\n    total = Column(Integer)\n${more}`,
      "    note: Mapped[str]\n",
      "alembic/versions/a.py",
      4,
    ),
    prisma: grows(
      "schema.prisma",
      (more) => `model Order {\n  total Int\n${more}  @@map("orders")\n}\n`,
      "  items Item[]\n  note String?\n",
      "migrations/1_a/migration.sql",
      4,
    ),
    typeorm: grows(
      "order.entity.ts",
      (more) => `@Entity()\nexport class Order {\n  @Column()\n  total: number;\n${more}}\n`,
      "  @Column({ length: 9 })\n  note: string\n  label: string;\n",
      "migrations/1700000000000-a.ts",
      5,
    ),
    drizzle: grows(
      "schema.ts",
      (more) => `export const orders = pgTable("orders", {\n  total: integer("total"),\n${more}});\n`,
      '  note: text("note"),\n',
      "drizzle/0000_a.sql",
      3,
    ),
    jpa: grows(
      "Order.java",
      (more) => `@Entity\n@Table(name = "orders")\npublic class Order {\n  private int total;\n${more}}\n`,
      "  @Transient\n  private int cache;\n  private String note;\n",
      "db/V1__a.sql",
      7,
    ),
  });
  expect(found).toEqual(expected);
  const migrated = {
    ...django(note),
    "shop/migrations/0002_note.py": "migrations.AddField(model_name='order', name='note')\n",
  };
  expect((await outcomes(checkModels, { a: [{ ...django(), ...first }, migrated, ""] })).found).toEqual({ a: "" });
});
