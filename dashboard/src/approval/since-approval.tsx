import type { ReactNode } from "react";
import type { Approval } from "../../../src/contracts/api/index.ts";
import type { RunDocument } from "../../../src/contracts/decision/run-document.ts";
import { useApi } from "../api/client.ts";
import { Comparison } from "../run/comparison.tsx";
import { shortSha } from "../ui/format.ts";

interface SinceApprovalProps {
  earlier: NonNullable<Approval["earlier"]>;
  runId: string;
}

export function SinceApproval({ earlier, runId }: SinceApprovalProps): ReactNode {
  const before = useApi<RunDocument>(`/runs/${earlier.run_id}`).data;
  const after = useApi<RunDocument>(`/runs/${runId}`).data;
  const title = `Since ${earlier.approvers.join(" and ")} approved ${shortSha(earlier.head_sha)}`;
  return before && after && <Comparison title={title} before={before} after={after} />;
}
