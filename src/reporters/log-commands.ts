// GitHub's runner obeys `::` at the start of a line, also after blanks, and `##[` anywhere; Azure's obeys `##vso[`.
const BRACKET = /(?<=##(?:vso)?)\[/g;

/** Text for a job's log, with a space in each command. */
export function withoutLogCommands(text: string): string {
  return text.replace(BRACKET, " [").replace(/^((?:[^\S\n\r\u2028\u2029]|\u0085)*):(?=:)/gm, "$1: ");
}

/** The same for JSON, whose value stays as it is. No line of it can start with a colon. */
export function jsonForLog(value: unknown, indent: number = 2): string {
  return JSON.stringify(value, null, indent).replace(BRACKET, "\\u005b");
}
