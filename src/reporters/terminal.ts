import { styleText } from "node:util";
import { withoutLogCommands } from "./log-commands.ts";

export interface TerminalOptions {
  color?: boolean;
  /** Prose is wrapped to this many columns; without it, not at all. */
  width?: number;
}

export type Style = Parameters<typeof styleText>[0];

export interface Pen {
  paint(style: Style, text: string): string;
  /** Untrusted prose, indented by `lead` on its first line and by as many blanks on the rest. */
  prose(lead: string, text: string): string[];
  /** One untrusted line, cut to fit beside `used` columns. */
  clip(text: string, used: number): string;
}

const WIDEST = 120;
const LONGEST_LINE = 240;

/** Untrusted text on one line. Control and direction characters could redraw the terminal. */
export function plain(text: string): string {
  const line = text
    .replace(/\r$/, "")
    .replaceAll("\t", "  ")
    .replace(/\r?\n/g, " ")
    .replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, "�");
  return withoutLogCommands(line);
}

/** Not `wrap-ansi`: it adds a tenth of a second to a report, and takes seconds for one very long word. */
function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last === undefined || last.length + word.length >= width) lines.push(word);
    else lines[lines.length - 1] = `${last} ${word}`;
  }
  return lines;
}

export function penFor({ color = false, width }: TerminalOptions): Pen {
  const columns = width ? Math.min(width, WIDEST) : Number.POSITIVE_INFINITY;
  return {
    paint: (style, text) => (color ? styleText(style, text, { validateStream: false }) : text),
    prose: (lead, text) =>
      wrap(plain(text), columns - lead.length).map(
        (line, index) => (index ? " ".repeat(lead.length) : lead) + plain(line),
      ),
    clip(text, used) {
      const room = Math.max((width ?? LONGEST_LINE) - used, 20);
      return text.length > room ? `${plain(text.slice(0, room - 1))}…` : plain(text);
    },
  };
}
