import { isTestPath } from "../../../languages/roles.ts";
import { compareSides, type FileRules } from "../introduced.ts";
import { type QualityCheck, qualityFinding } from "./check.ts";

const MIGRATION =
  /^(?=(.*\/)?(migrations?|migrate|alembic|drizzle|flyway|changelog)\/).*\.(sql|py|[cm]?[jt]s|rb|go|java)$|(^|\/)V\d(?=[\w.]*?__)[\w.]+\.sql$/i;
const ROLLBACK_FILE = /(^|[/._-])(down|rollback|undo)\.sql$|(^|\/)U\d[\w.]*__/i;
/** Where the forward and the backward half of a migration begin. */
const DIRECTION =
  /^[ \t]*(?:(?:def|func|(?:export |public )?(?:async )?(?:function|const)?) ?(?:(?:module\.)?exports\.)?|-- ?(?:\+goose |\+migrate |migrate:))(up|down)(?:grade)?\b/i;
const COMMENT = /^[ \t]*(--|#|\/\/|\*|\/\*)|reverse_sql/;
const DESTRUCTIVE = [
  /\b(?:DROP\s+(?:TABLE|COLUMN|SCHEMA|DATABASE)(?:\s+IF\s+EXISTS)?|TRUNCATE(?:\s+TABLE)?)\s+["`[]?([\w.]+)/i,
  /\bDELETE\s+FROM\s+["`[]?([\w.]+)["`\]]?\s*;/i,
  /\bALTER\s+TABLE\s+\S+\s+DROP\s+["`[]?(\w+)["`\]]?\s*;/i,
  /\b(?:drop_(?:table|column)|remove_columns?|drop(?:Table(?:IfExists)?|Columns?)|removeColumn|migrations\.(?:DeleteModel|RemoveField))\b[( ]\s*["':]?(\w*)/,
];
/** SQLite alters a table by building a copy and dropping the original. */
const REBUILT = /\b(?:RENAME\s+TO|CREATE\s+TABLE(?:\s+IF\s+NOT\s+EXISTS)?)\s+["`[]?([\w.]+)/gi;

const isMigration = (path: string): boolean => MIGRATION.test(path) && !ROLLBACK_FILE.test(path) && !isTestPath(path);

const destructiveSteps: FileRules = (path, text) => {
  let backward = false;
  const forward = text.split("\n").map((line) => {
    const direction = DIRECTION.exec(line)?.[1];
    if (direction) backward = direction.toLowerCase() === "down";
    return backward || COMMENT.test(line) ? "" : line;
  });
  const rebuilt = new Set([...forward.join("\n").matchAll(REBUILT)].map((match) => match[1]));
  return forward.flatMap((line, index) => {
    const match = DESTRUCTIVE.map((pattern) => pattern.exec(line)).find(Boolean);
    if (!match || (/^DROP\s+TABLE/i.test(match[0]) && rebuilt.has(match[1]))) return [];
    return qualityFinding("destructive-migration", {
      category: "migration",
      severity: "medium",
      file: path,
      line_start: index + 1,
      title: "This migration destroys data",
      explanation: "A rollback cannot bring the data back, and the release that is still running may be reading it.",
      fix_suggestion: "Ship the code that stops using it first, take a backup, and drop it in a later release.",
      identity: match[0].toLowerCase().replaceAll(/\s+/g, " "),
    });
  });
};

export const checkMigrations: QualityCheck = ({ workspace }, files) =>
  compareSides(
    workspace,
    files.filter(({ path }) => isMigration(path)),
    { before: destructiveSteps, after: destructiveSteps },
  );
