import type { Backtest } from "../../contracts/proof/backtest.ts";
import { type Pen, penFor, plain, type TerminalOptions } from "../terminal.ts";
import { headline, sectionsOf } from "./sections.ts";

const INDENT = "  ";

/** The last column is cut to fit; the others are as wide as their widest cell. */
function tableLines(table: string[][], pen: Pen): string[] {
  const widths = (table[0] ?? []).map((_, column) => Math.max(...table.map((row) => plain(row[column] ?? "").length)));
  return table.map((row, index) => {
    const cells = row.slice(0, -1).map((cell, column) => plain(cell).padEnd(widths[column] ?? 0));
    const lead = ["", ...cells, ""].join(INDENT);
    const line = lead + pen.clip(row.at(-1) ?? "", lead.length);
    return index === 0 ? pen.paint("dim", line) : line;
  });
}

export function renderBacktestText(report: Backtest, options: TerminalOptions): string {
  const pen = penFor(options);
  const sections = sectionsOf(report).flatMap(({ title, table = [], prose = [] }) => [
    "",
    pen.paint("bold", title),
    ...tableLines(table, pen),
    ...prose.flatMap((text) => pen.prose(INDENT, text)),
  ]);
  return [pen.paint("bold", plain(`Backtest of ${headline(report)}`)), ...sections].join("\n");
}
