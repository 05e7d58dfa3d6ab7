type Attributes = Record<string, string | number | undefined>;

/** What work may say of itself. No attribute holds a change's text, or an error's. */
export interface Span {
  describe(attributes: Attributes, failed?: boolean): void;
}

export interface Tracing {
  /** Runs `work` as a span under the W3C `traceparent`, or at the top of a new trace. */
  within<Result>(
    name: string,
    start: { kind: "SERVER" | "CONSUMER" | "CLIENT"; traceparent: string | null | undefined },
    work: (span: Span) => Promise<Result>,
  ): Promise<Result>;
  /** Adds work that has just ended to the current span. */
  record(name: string, durationMs: number, attributes: Attributes, failed: boolean): void;
  /** Of the current span, for another process to continue. */
  traceparent(): string | undefined;
  close(): Promise<void>;
}
