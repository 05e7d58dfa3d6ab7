import { Contrast } from "lucide-react";
import type { ReactNode } from "react";

const KEY = "sentinel-theme";
const root = document.documentElement;

/** Storage throws where a CI server shows the report in a sandboxed frame; the choice then lasts for the visit. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

export function restoreTheme(): void {
  const theme = storage()?.getItem(KEY);
  if (theme) root.dataset.theme = theme;
}

function toggleTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  root.dataset.theme = next;
  // Choosing the system's theme goes back to following it.
  if (next === system) storage()?.removeItem(KEY);
  else storage()?.setItem(KEY, next);
}

export function ThemeToggle(): ReactNode {
  return (
    <button
      type="button"
      className="button icon-only"
      aria-label="Light or dark theme"
      title="Light or dark theme"
      onClick={toggleTheme}
    >
      <Contrast />
    </button>
  );
}
