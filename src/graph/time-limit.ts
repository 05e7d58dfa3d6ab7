export class TimeLimitError extends Error {}

/** A timer past this fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Rejects when the time is up, or `outer` aborts, even if `work` ignores its signal. */
export async function withinLimit<Result>(
  limitMs: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  outer?.throwIfAborted();
  const [limit, listening] = [new AbortController(), new AbortController()];
  const signal = outer ? AbortSignal.any([outer, limit.signal]) : limit.signal;
  const expire = (): void => limit.abort(new TimeLimitError(`did not finish within ${limitMs / 1000} s`));
  const timer = setTimeout(expire, Math.min(limitMs, LONGEST_TIMER_MS));
  const aborted = new Promise<never>((_, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason), { signal: listening.signal });
  });
  try {
    return await Promise.race([aborted, work(signal)]);
  } finally {
    clearTimeout(timer);
    listening.abort();
  }
}
