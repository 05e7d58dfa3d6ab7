import type { MiddlewareHandler } from "hono";
import { ApiError } from "./api-error.ts";

/** Hono's own `bodyLimit` copies the request in a way that the Node adapter's requests do not allow. */
export function limitBody(maxBytes: number): MiddlewareHandler {
  const check = (bytes: number): void => {
    if (bytes <= maxBytes) return;
    throw new ApiError(413, "body_too_large", `The request's body is larger than the limit of ${maxBytes} bytes.`);
  };
  return async ({ req }, next) => {
    check(Number(req.header("Content-Length") ?? 0));
    if (req.header("Transfer-Encoding") && req.raw.body) {
      const chunks: Uint8Array[] = [];
      let bytes = 0;
      for await (const chunk of req.raw.body.values({ preventCancel: true })) {
        bytes += chunk.length;
        check(bytes);
        chunks.push(chunk);
      }
      req.raw = new Request(req.url, { method: req.method, headers: req.header(), body: Buffer.concat(chunks) });
    }
    await next();
  };
}
