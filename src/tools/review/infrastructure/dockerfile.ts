import { DockerfileParser, type Instruction, PropertyInstruction } from "dockerfile-ast";
import { type Command, commandsOf, downloadFaults } from "./checks/downloads.ts";
import { about, type Reported } from "./fault.ts";
import { namesDevelopment } from "./paths.ts";

interface Stage {
  name: string;
  commands: Command[];
  /** The earlier stages that it starts from or copies from. */
  sources: string[];
}

const MAX_VALUE_LENGTH = 2000;

/** An instruction as the shell script that does the same, with its lines where they were. */
function scriptOf(instruction: Instruction, lines: string[]): string {
  const { start, end } = instruction.getRange();
  const written = lines.slice(start.line, end.line + 1).join("\n");
  const text = written.replace(/^ {0,99}(onbuild {1,9})?\w{1,20}([ \t]{1,9}--\S{1,300}){0,9}[ \t]{0,99}/i, "");
  if (instruction.getKeyword() === "ADD") {
    const [address = "", target = ""] = text.split(/\s+/);
    const output = /[/.]$/.test(target) ? "" : ` -O ${target}`;
    return address.startsWith("http://") && !written.includes("--checksum") ? `wget ${address}${output}` : "";
  }
  return /^\[ ?"/.test(text) ? text.replaceAll(/^\[ ?"|" ?\]$|", ?"/g, " ") : text;
}

/** The stages that the last one is built from. */
function shipped(stages: Stage[]): Set<Stage> {
  const needed = new Set<string>();
  const isNeeded = (stage: Stage, index: number): boolean => {
    if (index > 0 && !needed.has(stage.name) && namesDevelopment(stage.name)) return false;
    for (const source of stage.sources) needed.add(source);
    return true;
  };
  return new Set(stages.toReversed().filter(isNeeded));
}

export function dockerfileFaults(file: string, text: string): Reported[] {
  if (!/curl|wget|http:/.test(text)) return [];
  const dockerfile = DockerfileParser.parse(text);
  const lines = (dockerfile.getEscapeCharacter() === "`" ? text.replaceAll(/`$/gm, "\\") : text).split("\n");
  const variables = new Map<string, string>();
  const filled = (script: string): string =>
    script.replaceAll(/\$\{(\w{1,100})\}|\$(\w{1,100})/g, (whole, a, b) => variables.get(a ?? b) ?? whole);
  const stages: Stage[] = [];
  for (const instruction of dockerfile.getInstructions()) {
    const [keyword, content] = [instruction.getKeyword(), instruction.getTextContent().toLowerCase()];
    const line = instruction.getRange().start.line + 1;
    if (keyword === "FROM") {
      const words = content.split(/\s+/);
      stages.push({
        name: words.at(-2) === "as" ? (words.at(-1) ?? "") : "",
        commands: [],
        sources: words.slice(1, 3),
      });
    }
    const stage = stages.at(-1);
    for (const [, source = ""] of content.matchAll(/\bfrom=([\w.-]{1,100})/g)) stage?.sources.push(source);
    if (instruction instanceof PropertyInstruction && keyword !== "LABEL") {
      for (const property of instruction.getProperties()) {
        const value = property.getValue();
        if (value !== null) variables.set(property.getName(), filled(value).slice(0, MAX_VALUE_LENGTH));
      }
    } else if (/^(RUN|CMD|ENTRYPOINT|ADD|ONBUILD)$/.test(keyword)) {
      for (const command of commandsOf(filled(scriptOf(instruction, lines)), { file, line }))
        stage?.commands.push(command);
    }
  }
  const ships = shipped(stages);
  return stages.flatMap((stage) =>
    about(stage.name ? `stage ${stage.name}` : "the image", downloadFaults(stage.commands), !ships.has(stage)),
  );
}
