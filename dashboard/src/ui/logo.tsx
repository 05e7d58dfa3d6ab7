import type { ReactNode } from "react";

export function Logo(): ReactNode {
  return (
    <span className="logo">
      <svg viewBox="0 0 32 32" aria-hidden="true">
        <rect width="32" height="32" rx="8" />
        <path d="M9 24v-9a7 7 0 0 1 14 0v9" />
        <circle cx="16" cy="17" r="2.6" />
      </svg>
      Sentinel
    </span>
  );
}
