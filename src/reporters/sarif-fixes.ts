interface Replacement {
  deletedRegion: { startLine: number; startColumn: 1; endLine: number; endColumn: 1 };
  insertedContent: { text: string };
}

/** A unified diff of one file as SARIF's replacements, each of whole lines. */
export function replacementsOf(patch: string): Replacement[] {
  // SARIF cannot name the line after a last one that has no break.
  if (patch.includes("\n\\ No newline")) return [];
  const replacements: Replacement[] = [];
  let [line, isOpen] = [0, false];
  for (const row of patch.split("\n").slice(2)) {
    const isChange = /^[-+]/.test(row);
    if (isChange && !isOpen)
      replacements.push({
        deletedRegion: { startLine: line, startColumn: 1, endLine: line, endColumn: 1 },
        insertedContent: { text: "" },
      });
    isOpen = isChange;
    const last = replacements.at(-1);
    if (row.startsWith("@@")) line = Number.parseInt(row.slice("@@ -".length), 10);
    else if (row.startsWith("+") && last) last.insertedContent.text += `${row.slice(1)}\n`;
    else if (row.startsWith("-") && last) last.deletedRegion.endLine = ++line;
    else line++;
  }
  return replacements;
}
