import { messageOf } from "../../../contracts/common/errors.ts";
import { withLocalChange } from "../../../local/change.ts";
import { penFor } from "../../../reporters/terminal.ts";
import { interruptSignal } from "../../terminal/interrupt.ts";
import { terminalFor } from "../../terminal/output.ts";
import type { Diagnosis } from "./diagnosis.ts";
import { examineMachine } from "./machine.ts";
import { examineRepository } from "./repository.ts";

const MARKS = { ok: ["green", "✓"], advice: ["yellow", "!"], problem: ["red", "✗"] } as const;
const SUBJECT_COLUMNS = 12;

/** Prints each diagnosis as it is made, and says whether a check could run. */
export async function doctor(dir: string, tryTests: boolean): Promise<boolean> {
  const pen = penFor(terminalFor());
  const signal = interruptSignal();
  let ready = true;
  const show = ({ subject, level, words }: Diagnosis): void => {
    signal.throwIfAborted();
    const [color, mark] = MARKS[level];
    console.log(
      pen.paint(color, mark) +
        pen
          .prose(`  ${subject.padEnd(SUBJECT_COLUMNS)}`, words)
          .join("\n")
          .slice(1),
    );
    ready &&= level !== "problem";
  };

  for await (const diagnosis of examineMachine(signal)) show(diagnosis);
  await withLocalChange({ dir, audit: true, signal }, async (context) => {
    for await (const diagnosis of examineRepository(context, tryTests)) show(diagnosis);
  }).catch((error) => show({ subject: "repository", level: "problem", words: messageOf(error) }));
  return ready;
}
