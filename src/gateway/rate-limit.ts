import { ApiError } from "./api-error.ts";

const WINDOW_MS = 60_000;

/** Returns a function that counts a caller's request, and throws once it has made too many in the current minute. */
export function rateLimit(perMinute: number): (caller: string) => void {
  const counts = new Map<string, number>();
  let windowEnd = 0;
  return (caller) => {
    const now = performance.now();
    if (now >= windowEnd) {
      counts.clear();
      windowEnd = now + WINDOW_MS;
    }
    const count = (counts.get(caller) ?? 0) + 1;
    counts.set(caller, count);
    if (count <= perMinute) return;
    const retry_after_seconds = Math.ceil((windowEnd - now) / 1000);
    throw new ApiError(429, "rate_limited", `The limit is ${perMinute} requests a minute.`, { retry_after_seconds });
  };
}
