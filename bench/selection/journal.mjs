import { appendFileSync, existsSync, readFileSync } from "node:fs";

/** Results by id, one JSON line each, so that a long job can stop and go on later. */
export function openJournal(file) {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  const rows = new Map(lines.map((line) => JSON.parse(line)).map((row) => [row.id, row]));
  return {
    rows,
    async once(id, compute) {
      if (!rows.has(id)) {
        rows.set(id, { id, ...(await compute()) });
        appendFileSync(file, `${JSON.stringify(rows.get(id))}\n`);
      }
      return rows.get(id);
    },
  };
}
