import { useEffect } from "react";

/** Single-key shortcuts. They rest while the user types or a dialog is open. */
export function useShortcuts(actions: Record<string, (() => void) | false | undefined>): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const action = actions[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      if (document.querySelector("dialog[open], :is(input, select, textarea):focus")) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}
