import type { ReactNode } from "react";
import type { RunDocument } from "../../src/contracts/decision/run-document.ts";
import { RunView } from "./run/run-view.tsx";
import { Logo } from "./ui/logo.tsx";
import { ThemeToggle } from "./ui/theme.tsx";

/** The run page as a file: no server, so no navigation and no actions. */
export function Report({ run }: { run: RunDocument }): ReactNode {
  return (
    <>
      <header className="topbar">
        <div className="topbar-inner">
          <Logo />
          <span className="spacer" />
          <ThemeToggle />
        </div>
      </header>
      <main className="page">
        <RunView run={run} />
      </main>
    </>
  );
}
