import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useSearchParams } from "wouter";
import type { KnownRepository, Page } from "../../../src/contracts/api/index.ts";
import { useApi } from "../api/client.ts";
import { SearchBox, Select } from "../ui/controls.tsx";
import { number } from "../ui/format.ts";

export const PER_PAGE = 25;
const TYPING_PAUSE_MS = 250;

type SetFilter = (name: string, value: string) => void;

/** A page's filters live in its URL. Changing one goes back to the first page. */
export function useFilters<Name extends string>(...names: Name[]): [Record<Name, string>, SetFilter] {
  const [params, setParams] = useSearchParams();
  const filters = Object.fromEntries(names.map((name) => [name, params.get(name) ?? ""]));
  const set: SetFilter = (name, value) => {
    const next = new URLSearchParams(location.search);
    next.delete("page");
    if (value) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: name === "q" });
  };
  return [filters as Record<Name, string>, set];
}

export function RepoFilter(): ReactNode {
  const [{ repo }, set] = useFilters("repo");
  const { data } = useApi<Page<KnownRepository>>("/repositories", { per_page: 200 });
  const choices = (data?.items ?? []).map(({ name }) => ({ value: name, label: name }));
  return <Select label="Repository" value={repo} choices={choices} onChange={(value) => set("repo", value)} />;
}

export function SearchFilter({ label }: { label: string }): ReactNode {
  const [{ q }, set] = useFilters("q");
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => {
      set("q", typed);
      setTyped(undefined);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });
  return <SearchBox label={label} value={typed ?? q} onChange={setTyped} />;
}

export function Pager({ of: { page, total }, perPage = PER_PAGE }: { of: Page<unknown>; perPage?: number }): ReactNode {
  const [, set] = useFilters();
  const last = Math.max(1, Math.ceil(total / perPage));
  if (last === 1 && page === 1) return null;
  const go = (to: number): void => {
    set("page", to > 1 ? String(Math.min(to, last)) : "");
    scrollTo(0, 0);
  };
  return (
    <nav className="toolbar pager" aria-label="Pages">
      <span className="muted spacer">
        Page {number(page)} of {number(last)} · {number(total)} in all
      </span>
      <button type="button" className="button" disabled={page <= 1} onClick={() => go(page - 1)}>
        <ChevronLeft /> Previous
      </button>
      <button type="button" className="button" disabled={page >= last} onClick={() => go(page + 1)}>
        Next <ChevronRight />
      </button>
    </nav>
  );
}
