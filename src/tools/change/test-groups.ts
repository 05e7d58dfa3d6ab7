const GROUP =
  /^(?:(?:public |final |static ){0,3}class (\w+)|[xf]?(?:describe|suite|context)(?:\.\w+){0,3}\( ?(["'`])(.{1,200}?)\2)/;
const MAX_DEPTH = 16;

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** For each line of a test file, the names of the classes or suites around it. Blocks are told by their indentation. */
export function groupsAround(lines: string[]): string[][] {
  const indents: number[] = [];
  let names: string[] = [];
  return lines.map((line) => {
    const [code, indent] = [line.trim(), indentOf(line)];
    if (/^(#|\/\/|\)|\{|$)/.test(code)) return names;
    while ((indents.at(-1) ?? -1) >= indent) indents.pop();
    if (indents.length < names.length) names = names.slice(0, indents.length);
    const around = names;
    const [, className, , title] = GROUP.exec(code) ?? [];
    const name = className ?? title;
    if (name !== undefined && names.length < MAX_DEPTH) {
      indents.push(indent);
      names = [...names, name];
    }
    return around;
  });
}
