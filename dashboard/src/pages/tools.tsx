import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { PageHead } from "../app/page-head.tsx";
import { EvalRuns } from "../tools/evals.tsx";
import { Rankings } from "../tools/rankings.tsx";
import { Versions } from "../tools/versions.tsx";
import { Violations } from "../tools/violations.tsx";
import { Segments } from "../ui/controls.tsx";

const VIEWS = [
  { value: "/tools", label: "Rankings", View: Rankings },
  { value: "/tools/versions", label: "Versions", View: Versions },
  { value: "/tools/evals", label: "Eval runs", View: EvalRuns },
  { value: "/tools/violations", label: "Violations", View: Violations },
];

export function ToolsPage(): ReactNode {
  const [path, go] = useLocation();
  const { value = "/tools", View = Rankings } = VIEWS.find((view) => view.value === path) ?? {};
  return (
    <>
      <PageHead title="Tools" note="Outside analysers, which join a review by passing their evals">
        <Segments label="View" value={value} choices={VIEWS} onChange={(to) => go(to)} />
      </PageHead>
      <View />
    </>
  );
}
