export const MAX_REPLY_BYTES = 8 * 1024 * 1024;

/** What came of sending a tool its input. */
export type Reply =
  | { kind: "answered"; text: string }
  | { kind: "too_long"; text: string }
  | { kind: "timeout"; reason: string }
  /** `printed` is the tool's own text, which may quote its input. */
  | { kind: "failed"; reason: string; printed?: string };

export interface Invocation {
  /** JSON. */
  input: string;
  timeoutMs: number;
  signal: AbortSignal;
}

export function timedOut({ timeoutMs }: Invocation): Reply {
  return { kind: "timeout", reason: `did not answer within ${timeoutMs / 1000} s` };
}

/** Stops reading at the limit, so that a reply without an end costs no more than that. */
export async function readReply(chunks: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<Reply> {
  const kept: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) return { kind: "too_long", text: new TextDecoder().decode(kept[0]) };
    kept.push(chunk);
  }
  return { kind: "answered", text: new TextDecoder().decode(Buffer.concat(kept)) };
}
