import { InputError } from "../../contracts/common/errors.ts";
import { ApiError } from "../api-error.ts";
import { matchesWildcard } from "../wildcard.ts";
import { type Location, parseLocation, realPath, withoutGitSuffix } from "./location.ts";

/** Returns where `url` is, or throws when the gateway may not clone it. */
export type AllowList = (url: string) => Location;

/** `*` stays within a segment, except at the very end; a segment `**` is any number of them. */
function matchesSegments([first, ...rest]: string[], segments: string[]): boolean {
  if (first === undefined) return segments.length === 0;
  if (first === "**") {
    return rest.length === 0 || segments.some((_, skipped) => matchesSegments(rest, segments.slice(skipped)));
  }
  if (segments[0] === undefined || !matchesWildcard(first, segments[0])) return false;
  return (rest.length === 0 && first.endsWith("*")) || matchesSegments(rest, segments.slice(1));
}

function matcher(pattern: string): (location: Location) => boolean {
  if (pattern === "") throw new InputError("--allow needs a URL or a path.");
  if (/^\*+$/.test(pattern)) return () => true;
  const fileUrl = /^file:\/\/(?:localhost)?\/?(.*)$/i.exec(pattern)?.[1];
  const local = fileUrl !== undefined || !/^[^/]*:/.test(pattern);
  const path = fileUrl === undefined ? pattern : decodeURIComponent(`/${fileUrl}`);
  const spelled = (text: string): string[] =>
    (local ? text.replace(/\/\.git$/, "") : withoutGitSuffix(text).toLowerCase()).split("/");
  const segments = spelled(local ? realPath(path) : pattern);
  return ({ protocol, url }) => (protocol === "file") === local && matchesSegments(segments, spelled(url));
}

export function allowList(patterns: string[]): AllowList {
  const matchers = patterns.map((pattern) => matcher(pattern.trim()));
  return (url) => {
    const location = parseLocation(url);
    if (matchers.some((matches) => matches(location))) return location;
    throw new ApiError(403, "repo_not_allowed", "repo.url matches no --allow pattern of this gateway.");
  };
}
