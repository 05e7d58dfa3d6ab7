import { type LucideIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Page } from "../../../src/contracts/api/index.ts";
import { RELIABILITY_GATE } from "../../../src/contracts/registry/gate.ts";
import { useApi } from "../api/client.ts";
import { Pager, PER_PAGE, useFilters } from "../app/filters.tsx";
import { Loaded } from "../app/loaded.tsx";
import { percent } from "../ui/format.ts";
import { Empty } from "../ui/notice.tsx";

export interface Named {
  name: string;
  version: string;
}

export const labelOf = ({ name, version }: Named): string => `${name}@${version}`;
export const recordsOf = (view: string, { name, version }: Named): string =>
  `/tools/${view}?${new URLSearchParams({ name, version })}`;

export function ToolName({ name, version }: Named): ReactNode {
  return (
    <span className="tool-name">
      <strong>{name}</strong> <span className="path muted">{version}</span>
    </span>
  );
}

/** A bar with a notch at the gate. */
export function Reliability({ value }: { value: number }): ReactNode {
  return (
    <span className={`reliability ${value >= RELIABILITY_GATE ? "good" : "bad"}`} title="Reliability">
      <span className="track">
        <i style={{ width: `${100 * value}%` }} />
        <b style={{ left: `${100 * RELIABILITY_GATE}%` }} />
      </span>
      <strong>{percent(value, 1)}</strong>
    </span>
  );
}

interface RecordsProps<Item> {
  path: string;
  icon: LucideIcon;
  none: string;
  hint: ReactNode;
  row: (item: Item, index: number) => ReactNode;
}

/** A paged list, which the page's URL may narrow to one tool. */
export function Records<Item>({ path, icon, none, hint, row }: RecordsProps<Item>): ReactNode {
  const [filters, set] = useFilters("name", "version", "page");
  return (
    <>
      <div className="toolbar">
        {(["name", "version"] as const)
          .filter((key) => filters[key])
          .map((key) => (
            <button key={key} type="button" className="button" onClick={() => set(key, "")}>
              {filters[key].slice(0, 30)} <X role="img" aria-label="Remove this filter" />
            </button>
          ))}
      </div>
      <Loaded query={useApi<Page<Item>>(path, { ...filters, per_page: PER_PAGE })}>
        {(page) => (
          <>
            <div className="card tool-list">
              {page.items.length === 0 && (
                <Empty icon={icon} title={none}>
                  {hint}
                </Empty>
              )}
              {page.items.map(row)}
            </div>
            <Pager of={page} />
          </>
        )}
      </Loaded>
    </>
  );
}
