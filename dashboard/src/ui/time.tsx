import { type ReactNode, useSyncExternalStore } from "react";
import { dateTime, relativeTime } from "./format.ts";

const TICK_MS = 30_000;

function onTick(notify: () => void): () => void {
  const timer = setInterval(notify, TICK_MS);
  return () => clearInterval(timer);
}

export function Ago({ at }: { at: string }): ReactNode {
  const text = useSyncExternalStore(onTick, () => relativeTime(at, Date.now()));
  return (
    <time dateTime={at} title={dateTime(at)}>
      {text}
    </time>
  );
}
