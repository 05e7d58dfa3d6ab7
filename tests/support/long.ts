import { test } from "vitest";

/** Declares a test for `npm run test:all` alone, where it shares a costly server with those beside it. */
export function longTest(name: string, body: () => Promise<void>, timeoutMs: number) {
  if (import.meta.env.MODE === "all") test(name, body, timeoutMs);
}
