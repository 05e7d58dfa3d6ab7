import { CircleCheck, CircleDashed, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import type { TestCase } from "../../../src/contracts/testing/test-results.ts";
import { Badge } from "../ui/badge.tsx";
import { Output, Path } from "../ui/code.tsx";
import { Fold } from "../ui/fold.tsx";
import { duration, visible } from "../ui/format.ts";
import { anchorId } from "./anchor.tsx";
import { didFail, testParts } from "./reasons.ts";

const CAUSES = { change: "Broken by this change", flaky: "Flaky", pre_existing: "Already failing" };

export function TestName({ id }: { id: string }): ReactNode {
  const { file, name } = testParts(id);
  return (
    <>
      {name && <strong>{visible(name)}</strong>} <Path path={file} />
    </>
  );
}

export function TestCaseRow({ test, open }: { test: TestCase; open: boolean }): ReactNode {
  const tone = test.excused ? "warn" : "bad";
  const name = (
    <span className="row-main">
      <TestName id={test.test_id} />
    </span>
  );
  if (!didFail(test)) {
    return (
      <div className="row">
        {test.status === "passed" ? <CircleCheck className="good" /> : <CircleDashed className="neutral" />}
        {name}
        <span className="muted nowrap">{test.status === "passed" ? duration(test.duration_ms) : "Skipped"}</span>
      </div>
    );
  }
  const { failure_message: message = "", stack = "" } = test;
  const summary = (
    <>
      <CircleX className={tone} />
      {name}
      <span className="row-tags">
        {test.smoke && <Badge>Smoke</Badge>}
        {test.attribution && <Badge tone={tone}>{CAUSES[test.attribution]}</Badge>}
        {(test.flaky_count ?? 0) > 1 && <Badge tone="warn">Flaky in {test.flaky_count} recent runs</Badge>}
        {test.excused && <Badge>Excused</Badge>}
      </span>
    </>
  );
  return (
    <Fold id={anchorId({ section: "tests", item: test.test_id })} summary={summary} open={open}>
      <div className="fold-body">
        <Output text={(stack.includes(message) ? stack : `${message}\n\n${stack}`).trim() || "No output."} />
      </div>
    </Fold>
  );
}
