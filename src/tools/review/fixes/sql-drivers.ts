import type { Call } from "./calls.ts";
import type { Site } from "./fix.ts";

/** How a library takes bound values. */
export interface Binding {
  /** `$` is numbered, and `:` named. */
  mark: "?" | "%s" | "$" | ":";
  /** Where the values go. */
  into:
    | "list"
    | "arguments"
    | "next-call"
    | "replacements"
    | "object"
    | "bindparams"
    | "setParameter"
    | "setObject"
    | "tag";
  /** It would turn an object into SQL, so each value is made text first. */
  wantsText?: boolean;
}

interface Driver extends Partial<Binding> {
  /** Fits an import of it, or its line in a manifest. */
  named: RegExp;
  methods: RegExp;
}

const imported = (names: string): RegExp =>
  new RegExp(`^[ \\t]{0,20}(?:(?:import|from) (?:\\w{1,40}, ){0,9}|")?(?:${names})\\b`, "im");
const required = (names: string): RegExp => new RegExp(`["'](?:${names})["']`);
const GO_METHODS = /^(Query|QueryRow|Exec)(Context)?$/;

/** One with no `mark` wraps a driver in its own way, and leaves the style in doubt. */
const DRIVERS: Record<string, Driver[]> = {
  python: [
    { named: imported("sqlite3|aiosqlite|pyodbc|duckdb"), methods: /^execute$/, mark: "?", into: "list" },
    {
      named: imported("psycopg2?|pymysql|MySQLdb|mysqlclient|mysql.connector|django\\.db"),
      methods: /^execute$/,
      mark: "%s",
      into: "list",
    },
    { named: imported("asyncpg"), methods: /^(execute|fetch(row|val)?)$/, mark: "$", into: "arguments" },
    { named: imported("(flask.)?sqlalchemy|databases|oracledb|cx_Oracle"), methods: /^execute$/ },
  ],
  javascript: [
    { named: required("pg"), methods: /^query$/, mark: "$", into: "list" },
    {
      named: required("mysql2?(/promise)?|mariadb"),
      methods: /^(query|execute)$/,
      mark: "?",
      into: "list",
      wantsText: true,
    },
    { named: required("sqlite3?"), methods: /^(all|get|run|each)$/, mark: "?", into: "list" },
    { named: required("better-sqlite3|node:sqlite"), methods: /^prepare$/, mark: "?", into: "next-call" },
    { named: required("mssql|oracledb|typeorm|sequelize|postgres|@clickhouse/client"), methods: /^(query|execute)$/ },
  ],
  go: [
    { named: /\/lib\/pq\b|\/jackc\/pgx\b/, methods: GO_METHODS, mark: "$", into: "arguments" },
    {
      named: /\/go-sql-driver\/mysql\b|\/go-sqlite3\b|modernc\.org\/sqlite\b/,
      methods: GO_METHODS,
      mark: "?",
      into: "arguments",
    },
    { named: /go-mssqldb|godror|go-ora\b|gorm\.io|xorm\.io/, methods: GO_METHODS },
  ],
};

/** The calls whose names say which library they are of, as `language callee`. */
const BY_CALL: [RegExp, Binding][] = [
  [/^python [\s\S]*\.objects\.raw$/, { mark: "%s", into: "list" }],
  [/^python ((sa|db|sqlalchemy)\.)?text$/, { mark: ":", into: "bindparams" }],
  [/^javascript [\s\S]*((where|having)Raw|WhereRaw|knex\.raw)$/, { mark: "?", into: "list" }],
  [/^javascript [\s\S]*\.\$(query|execute)RawUnsafe$/, { mark: "?", into: "tag" }],
  [/^javascript [\s\S]*sequelize\.query$/, { mark: "?", into: "replacements" }],
  [
    /^javascript (?=[\s\S]*createQueryBuilder\()[\s\S]*\.(where|andWhere|orWhere|having)$/,
    { mark: ":", into: "object" },
  ],
  [/^go [\s\S]*\.(Where|Having|Raw)$/, { mark: "?", into: "arguments" }],
  [
    /^java (?![\s\S]*[nN]amed)(this\.)?jdbc\w*\.(update|query(For(List|Map|Object|RowSet))?)$/,
    { mark: "?", into: "arguments" },
  ],
  [/^java [\s\S]*\.create(Native)?Query$/, { mark: ":", into: "setParameter" }],
  [/^java [\s\S]*\.prepareStatement$/, { mark: "?", into: "setObject" }],
];

/** The project has a function of this name that takes the statement alone, so the call may be of that. */
const wrapperOf = (method: string): RegExp =>
  new RegExp(
    `(?:def|function|func \\([^()]{1,80}\\)|async|^[ \\t]{1,8}) ?${method}\\((?:self, )?[^,()]{1,80}\\)|\\b${method} ?[:=] ?(?:async )?(?:function ?)?\\(?[^,()\\n]{1,80}\\)? ?(?:=>|\\{)`,
    "m",
  );

/** How this call takes values, if the call, its file or else its project leaves one answer. */
export async function bindingOf(site: Site, { callee, method }: Call): Promise<Binding | undefined> {
  const { language, text } = site;
  const known = BY_CALL.find(([pattern]) => pattern.test(`${language} ${callee}`))?.[1];
  if (known) return known.into === "bindparams" && !/sqlalchemy/i.test(text) ? undefined : known;
  const drivers = (DRIVERS[language] ?? []).filter(({ methods }) => methods.test(method));
  const own = drivers.filter(({ named }) => named.test(text));
  const texts = [text, ...(own.length > 0 || drivers.length === 0 ? [] : await site.surroundings())];
  const [driver, other] = drivers.filter(({ named }) => texts.some((each) => named.test(each)));
  if (!driver?.mark || !driver.into || other || texts.some((each) => wrapperOf(method).test(each))) return undefined;
  return { mark: driver.mark, into: driver.into, wantsText: driver.wantsText };
}
