import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Page } from "../../../src/contracts/api/index.ts";
import type { SuiteView } from "../../../src/contracts/registry/evals.ts";
import type { Discovery, RankedTool } from "../../../src/contracts/registry/tools.ts";
import { exclusionsText } from "../../../src/contracts/registry/wording.ts";
import { useApi } from "../api/client.ts";
import { SearchFilter, useFilters } from "../app/filters.tsx";
import { Loaded } from "../app/loaded.tsx";
import { Card } from "../ui/card.tsx";
import { Select } from "../ui/controls.tsx";
import { duration, visible } from "../ui/format.ts";
import { Empty, Notice } from "../ui/notice.tsx";
import { Reliability, recordsOf, ToolName } from "./parts.tsx";

const SHOWN = 25;

function Ranked({ tool, rank }: { tool: RankedTool; rank: number }): ReactNode {
  const { description, capability, author, similarity, score, cost_per_call_usd: cost, p95_latency_ms: latency } = tool;
  return (
    <div className="row tool-row">
      <span className="rank">{rank}</span>
      <span className="row-main chosen">
        <Link href={recordsOf("evals", tool)}>
          <ToolName {...tool} />
        </Link>
        <span>{visible(description)}</span>
        <span className="meta">
          {similarity !== null && (
            <span>
              Score {score.toFixed(2)}, similarity {similarity.toFixed(2)}
            </span>
          )}
          <span>{capability}</span>
          <span>By {visible(author)}</span>
          {cost !== null && <span>{cost > 0 ? `$${cost} a call` : "Free"}</span>}
          {latency !== null && <span>p95 {duration(latency)}</span>}
        </span>
      </span>
      <Reliability value={tool.reliability} />
    </div>
  );
}

export function Rankings(): ReactNode {
  const [filters, set] = useFilters("q", "capability");
  const suites = useApi<Page<SuiteView>>("/tool-suites").data?.items ?? [];
  const choices = suites.map(({ capability }) => ({ value: capability, label: capability }));
  return (
    <>
      <div className="toolbar tool-search">
        <SearchFilter label="What should the tool do?" />
        <Select
          label="Capability"
          value={filters.capability}
          choices={choices}
          onChange={(to) => set("capability", to)}
        />
      </div>
      <Loaded query={useApi<Discovery>("/tools/discover", { ...filters, limit: SHOWN })}>
        {(found) => (
          <>
            <Card title="Eligible tools" note={found.note}>
              {found.items.length === 0 && (
                <Empty icon={Wrench} title={filters.q ? "No eligible tool fits" : "No tool is eligible"}>
                  Add one with <code>sentinel tool push</code>.
                </Empty>
              )}
              {found.items.map((tool, index) => (
                <Ranked key={tool.name} tool={tool} rank={index + 1} />
              ))}
            </Card>
            {exclusionsText(found) && (
              <Notice tone="warn">
                {exclusionsText(found)}{" "}
                <Link href="/tools/versions" className="underlined">
                  See every version
                </Link>
              </Notice>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
