import { asPage, mentions, option } from "../../../analysis/conditions.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { shapeOf } from "../../../analysis/engine/values.ts";
import type { FunctionIr } from "../../../analysis/ir.ts";

/** Flask takes a body alone, or first in a tuple with the status and headers. */
export function bodyOf(site: CallSite): Value | undefined {
  const body = site.args[0] ?? option(site, "content") ?? option(site, "response");
  const [first, ...rest] = body?.items ?? [];
  return asPage(rest.length > 0 && rest.every((part) => part.fields || shapeOf(part).match(/^\d+$/)) ? first : body);
}

export function sendsHtml(site: CallSite, within?: FunctionIr): boolean {
  const headers = [...site.args, ...(site.args[0]?.items ?? [])].map(
    ({ fields }) => fields?.get("Content-Type") ?? fields?.get("content-type"),
  );
  const positional = site.name.startsWith("django.") ? site.args[1] : undefined;
  const type = option(site, "mimetype") ?? option(site, "content_type") ?? positional ?? headers.find(Boolean);
  // The type may also be set on the response afterwards.
  return type
    ? /html|svg/.test(shapeOf(type))
    : !mentions(within, /\b(mimetype|content_type|Content-Type|Content-Disposition)\b/);
}

/** What an HTTP client's call returns, by the names in replies.yaml: input may have chosen who answers. */
export function replyTo(site: CallSite): Value {
  const url = site.args[0] ?? option(site, "url");
  return url?.taints?.length && /^(https?:\/\/)?\0$/.test(shapeOf(url))
    ? { name: "http.page" }
    : { name: "http.reply" };
}
