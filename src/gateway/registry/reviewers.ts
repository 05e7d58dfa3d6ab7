import { registryReviewer } from "../../addons/registry/review/reviewer.ts";
import type { Settings } from "../../contracts/settings/settings.ts";
import type { Scanner } from "../../tools/review/scanner.ts";
import type { Gateway } from "../gateway.ts";

/** A tool's own failure is in its result. Any other is the gateway's, and ends the attempt instead of the review. */
export function reviewersFor(
  { registry }: Gateway,
  { review_tools = [] }: Settings,
  attempt: AbortController,
): Scanner[] {
  return review_tools.map((wish) => {
    const review = registryReviewer(registry, wish);
    return (context, files) =>
      review(context, files).catch((error) => {
        if (!context.signal.aborted) attempt.abort(error);
        throw error;
      });
  });
}
