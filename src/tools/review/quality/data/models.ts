import { indentOf } from "../../../change/test-groups.ts";

/** A stored class, and its columns. */
export interface Model {
  name: string;
  table?: string;
  line: number;
  /** Others inherit its columns, and it has no table of its own. */
  isAbstract?: boolean;
  columns: Column[];
}

export interface Column {
  name: string;
  /** Its name in the database, where the code gives one. */
  stored?: string;
  /** What of its declaration the database holds. */
  shape: string;
  line: number;
}

/** An ORM whose projects keep migrations. */
export interface Orm {
  /** Fits the files that may hold its models. */
  files: RegExp;
  /** Fits the paths of its migrations. */
  migrations: RegExp;
  /** It keeps them beside the models, and not anywhere in the project. */
  isLocal?: boolean;
  read(text: string): Model[];
  advice: string;
}

interface Block {
  header: RegExpExecArray;
  /** Each member with the lines that continue it, and those of the decorators above it. */
  members: { text: string; line: number }[];
  /** The decorators above it. */
  above: string;
  line: number;
}

const COMMENT = /^\s{0,200}(#|\/\/|\/?\*)/;

/** The top-level blocks whose first line fits, with the members one level inside. */
function blocksIn(text: string, header: RegExp): Block[] {
  const blocks: Block[] = [];
  let [block, depth, above, isQuoted]: [Block | undefined, number, string, boolean] = [undefined, 0, "", false];
  for (const [row, line] of text.split(/\r?\n/).entries()) {
    const wasQuoted = isQuoted;
    if (line.split('"""').length % 2 === 0) isQuoted = !isQuoted;
    if (wasQuoted || !line.trim() || COMMENT.test(line)) continue;
    const match = header.exec(line);
    const last = block?.members.at(-1);
    if (match) {
      [block, depth] = [{ header: match, members: [], above, line: row + 1 }, 0];
      blocks.push(block);
      above = "";
    } else if (indentOf(line) === 0 && !/^(\{|\):|\)$)/.test(line)) {
      [block, above] = [undefined, line.startsWith("@") || above ? `${above}${line}`.slice(-2000) : ""];
    } else if (!block) above &&= `${above}${line}`.slice(-2000);
    else if (indentOf(line) > 0) {
      depth ||= indentOf(line);
      const isDecorated =
        last?.text.startsWith("@") &&
        !/(;|[^)\s]\s?\})$|\) [\w$]{1,80}[!?]?: [^()]{1,200}$/.test(last.text.slice(-300));
      if (
        last &&
        (indentOf(line) > depth ||
          /^[)\]}]/.test(line.trim()) ||
          (isDecorated && !last.text.startsWith("@@") && /^(export|public|abstract|class)/.test(block.header[0])))
      )
        last.text += ` ${line.trim()}`;
      else block.members.push({ text: line.trim(), line: row + 1 });
    }
  }
  return blocks;
}

/** The given options as they are written, in a fixed order. */
const optionsIn = (text: string, names: string): string =>
  [...text.matchAll(new RegExp(`\\b(${names}) ?[=:] ?["']?(\\w{1,40})`, "g"))]
    .map(([, name, value]) => `${name}=${value}`)
    .sort()
    .join();

const quoted = (text: string, lead: string): string | undefined =>
  new RegExp(`${lead}\\s{0,9}["'\`](\\w{1,99})["'\`]`).exec(text)?.[1];

const PYTHON_CLASS = /^class (\w{1,99})\(/;
const DJANGO_FIELD = /^(\w{1,99})(?:: [^=]{1,200})? ?= ?([\w.]{0,99}(?:Field|ForeignKey))\(/;

function django(text: string): Model[] {
  return blocksIn(text, PYTHON_CLASS).flatMap(({ header, members, line }) => {
    const meta = members.find((member) => member.text.startsWith("class Meta"))?.text ?? "";
    if (
      /\b(managed ?= ?False|proxy ?= ?True)/.test(meta) ||
      /Form|Serializer|Filter|Schema|BaseModel\)|Field\b/.test(header.input.slice(header[0].length))
    )
      return [];
    const columns = members.flatMap((member) => {
      const [, name, type = ""] = DJANGO_FIELD.exec(member.text) ?? [];
      if (!name || /^(Field|\w+\.Field)$|Generic|Spec|^(forms|serializers)\./.test(type)) return [];
      const options = optionsIn(member.text, "max_length|null|unique|db_index|primary_key|max_digits|decimal_places");
      return {
        name,
        shape: `${type.startsWith("models.") ? type : ""} ${options.replace(/,?\w{1,20}=False/g, "")}`,
        line: member.line,
      };
    });
    return { name: header[1] ?? "", line, columns, isAbstract: /\babstract ?= ?True/.test(meta) };
  });
}

const ALCHEMY_COLUMN = /^(\w{1,99})(: [^=]{1,200})? ?= ?(?:\w{1,20}\.)?(?:Column|mapped_column)\(/;

function sqlAlchemy(text: string): Model[] {
  return blocksIn(text, PYTHON_CLASS).map(({ header, members, line }) => {
    const table = quoted(members.find((member) => member.text.startsWith("__tablename__"))?.text ?? "", "=");
    const columns = members.flatMap(({ text: code, line: at }) => {
      const name = (ALCHEMY_COLUMN.exec(code) ?? /^(\w{1,99}): Mapped\[[^=]{1,200}$/.exec(code))?.[1];
      const shape = `${/String\((?:length=)?(\d{1,9})/.exec(code)?.[1] ?? ""} ${/\bunique=True/.test(code)}`;
      return name ? { name, stored: quoted(code, "(?:Column|mapped_column)\\("), shape, line: at } : [];
    });
    return { name: header[1] ?? "", table, line, columns, isAbstract: !table && !/\bdb\.Model\b/.test(header.input) };
  });
}

function prisma(text: string): Model[] {
  const enums = new Set([...text.matchAll(/^enum (\w{1,99})/gm)].map(([, name]) => name));
  return blocksIn(text, /^model (\w{1,99})/).map(({ header, members, line }) => {
    const columns = members.flatMap(({ text: code, line: at }) => {
      const [, name, type = "", mark = ""] = /^(\w{1,99})\s{1,200}(\w{1,99})(\?|\[\])?/.exec(code) ?? [];
      if (!name || !(enums.has(type) || /^(String|Boolean|Int|BigInt|Float|Decimal|DateTime|Json|Bytes)$/.test(type)))
        return [];
      const shape = [type, mark, /@db\.\w{1,40}(\([\d, ]{1,20}\))?/.exec(code)?.[0], /@unique/.test(code)].join(" ");
      return { name, stored: quoted(code, "@map\\((?:name:)?"), shape, line: at };
    });
    return {
      name: header[1] ?? "",
      table: quoted(members.map((member) => member.text).join(" "), "@@map\\((?:name:)?"),
      line,
      columns,
    };
  });
}

function typeOrm(text: string): Model[] {
  const entities = blocksIn(text, /^(?:export )?(?:default )?class (\w{1,99})/).filter(({ above }) =>
    above.includes("@Entity("),
  );
  return entities.map(({ header, members, above, line }) => {
    const columns = members.flatMap(({ text: code, line: at }) => {
      const name =
        /@\w{0,20}Column\(/.test(code) &&
        !/@(Join|Virtual|View)Column/.test(code) &&
        /\) (?:(?:public|readonly|declare) ){0,2}(\w{1,99})[!?]?:/.exec(code)?.[1];
      return name ? { name, stored: quoted(code, "\\bname:"), shape: optionsIn(code, "length|unique"), line: at } : [];
    });
    return { name: header[1] ?? "", table: quoted(above, "@Entity\\((?:\\{ ?name:)?"), line, columns };
  });
}

function drizzle(text: string): Model[] {
  return blocksIn(text, /^(?:export )?const (\w{1,99}) = (?:pg|mysql|sqlite)Table\(/).map(
    ({ header, members, line }) => {
      const code = members.map((member) => member.text);
      // With options after them, the columns stand one level deeper.
      const rows = code.some((each) => each.startsWith("{"))
        ? members.flatMap((member) =>
            member.text.split(/(?<=[,{]) (?=\w{1,99}: \w{1,40}\()/).map((part) => ({ ...member, text: part })),
          )
        : members;
      const columns = rows.flatMap(({ text: row, line: at }) => {
        const [, name, type = ""] = /^(\w{1,99}): (\w{1,40})\(/.exec(row) ?? [];
        if (!name || /index|key$|^(unique|check)$/i.test(type)) return [];
        return {
          name,
          stored: quoted(row, `^${name}: ${type}\\(`),
          shape: `${type} ${row.includes(".notNull(")}`,
          line: at,
        };
      });
      return { name: header[1] ?? "", table: quoted(header.input + code[0], "Table\\("), line, columns };
    },
  );
}

function jpa(text: string): Model[] {
  const entities = blocksIn(text, /^(?:public )?(?:abstract |final )?class (\w{1,99})/).filter(({ above }) =>
    /@Entity\b/.test(above),
  );
  return entities.map(({ header, members, above, line }) => {
    const columns = members.flatMap(({ text: code, line: at }) => {
      const name = /(?:^| )(?:private|protected) [\w.[\]]{1,99} (\w{1,99})(?: = [^;]{1,200})?;$/.exec(code)?.[1];
      if (!name || /@(Transient|Formula|Embedded|\w{1,4}ToMany)|mappedBy|\b(static|transient)\b/.test(code)) return [];
      return { name, stored: quoted(code, "\\bname ?="), shape: optionsIn(code, "length|unique"), line: at };
    });
    return { name: header[1] ?? "", table: quoted(above, "@Table\\(name ?="), line, columns };
  });
}

export const ORMS: Orm[] = [
  {
    files: /(^|\/)models(\.py|\/[\w/]{1,200}\.py)$/,
    migrations: /(^|\/)migrations\/\d{4}_\w{1,200}\.py$/,
    isLocal: true,
    read: django,
    advice: "Run `manage.py makemigrations`, and commit what it writes.",
  },
  {
    files: /(model|schema|table|entit|orm|db|database)[\w/]{0,200}\.py$/,
    migrations: /(alembic|migrations?)\/versions\/[^/]{1,200}\.py$/,
    read: sqlAlchemy,
    advice: "Run `alembic revision --autogenerate`, read what it writes, and commit it.",
  },
  {
    files: /\.prisma$/,
    migrations: /(^|\/)migrations\/[^/]{1,200}\/migration\.sql$/,
    read: prisma,
    advice: "Run `prisma migrate dev`, and commit what it writes.",
  },
  {
    files: /(entit|model)[\w/.-]{0,200}\.ts$/i,
    migrations: /(^|\/)migrations?\/([\w-]{1,99}\/)?\d{13}[^/]{0,200}\.[jt]s$/,
    read: typeOrm,
    advice: "Run `typeorm migration:generate`, and commit what it writes.",
  },
  {
    files: /schema[\w/.-]{0,200}\.ts$/,
    migrations: /(^|\/)(drizzle|migrations)\/\d{4}_\w{1,200}\.sql$/,
    read: drizzle,
    advice: "Run `drizzle-kit generate`, and commit what it writes.",
  },
  {
    files: /\.java$/,
    migrations:
      /(^|\/)V\d[\d._]{0,40}_\w[\w.-]{0,200}\.(sql|java)$|(^|\/)(changelogs?|liquibase)\/[\w/.-]{1,200}\.(xml|ya?ml|sql|json)$/,
    read: jpa,
    advice: "Add a Flyway migration or a Liquibase change set for it.",
  },
];
