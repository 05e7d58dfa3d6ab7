import Type from "typebox";
import { Severity } from "../review/findings.ts";

const Line = Type.Integer({ minimum: 1 });
const text = (maxLength: number): Type.TString => Type.String({ minLength: 1, maxLength });

/** What a tool is sent when it reviews. */
export const ReviewInput = Type.Object({ files: Type.Array(Type.Object({ path: text(4096), text: Type.String() })) });
export type ReviewInput = Type.Static<typeof ReviewInput>;

export const ToolFinding = Type.Object({
  file: text(4096),
  line: Line,
  end_line: Type.Optional(Line),
  rule: Type.String({ pattern: "^[\\w./:-]{1,100}$" }),
  severity: Severity,
  message: text(2000),
  cwe: Type.Optional(Type.String({ pattern: "^CWE-[0-9]{1,5}$" })),
  /** `security` unless given. */
  kind: Type.Optional(Type.Enum(["security", "quality"])),
});
export type ToolFinding = Type.Static<typeof ToolFinding>;

/** What it must answer, whatever its own output schema allows. */
export const ReviewOutput = Type.Object({
  findings: Type.Array(ToolFinding, { maxItems: 10_000 }),
  /** Files that it could not read. */
  unchecked: Type.Optional(Type.Array(Type.Object({ path: text(4096), reason: text(500) }), { maxItems: 1000 })),
});
export type ReviewOutput = Type.Static<typeof ReviewOutput>;
