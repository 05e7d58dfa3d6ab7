import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { sha256 } from "../../contracts/common/digest.ts";
import { InputError } from "../../contracts/common/errors.ts";

/** Where a repository is, in a form that git can read in only one way. */
export interface Location {
  protocol: "file" | "https" | "http" | "ssh" | "git";
  /** What git is given. A local one is a real path, with its links resolved. */
  url: string;
}

const PATH = String.raw`[\w.~+@=,-]+(?:/[\w.~+@=,%-]+)*/?`;
const HOST = String.raw`(?:[a-z0-9][a-z0-9._-]*|\[[0-9a-f:]+\])`;
const USER = String.raw`\w[\w.-]*@`;
const NETWORK_URL = new RegExp(`^(?:(https?|git)://|ssh://(?:${USER})?)${HOST}(?::\\d+)?/${PATH}$`, "i");
const SCP_LIKE = new RegExp(`^${USER}${HOST}:/?(?!-)${PATH}$`, "i");
/** A server may decode these after the allow-list has been checked. */
const DOT_SEGMENT_OR_ESCAPE = /[/:]\.\.?(\/|$)|%(?!20)/;

/** A path that does not exist yet is resolved as far as it does. */
export function realPath(path: string): string {
  // With ".." left in, a link could hide behind a folder that does not exist.
  const plain = resolve(path);
  return existsSync(plain) ? realpathSync(plain) : join(realPath(dirname(plain)), basename(plain));
}

function localPath(text: string): string | undefined {
  if (text.startsWith("/")) return text;
  if (!/^file:\/\/(localhost)?\//i.test(text)) return undefined;
  try {
    return fileURLToPath(text);
  } catch {
    return undefined;
  }
}

/** The message never quotes `text`, which may hold a password. */
export function parseLocation(text: string): Location {
  const path = localPath(text);
  if (path !== undefined && !/\p{Cc}/u.test(path)) return { protocol: "file", url: realPath(path) };

  if (/^https?:\/\/[^/]*@/i.test(text)) {
    throw new InputError("repo.url must hold no credentials: set GW_GIT_TOKEN_<REPO_KEY> on the gateway.");
  }
  const network = NETWORK_URL.exec(text);
  if ((!network && !SCP_LIKE.test(text)) || DOT_SEGMENT_OR_ESCAPE.test(text)) {
    throw new InputError(
      "repo.url must be a plain https, http, ssh, git or file URL, user@host:path, or an absolute path.",
    );
  }
  const protocol = (network?.[1]?.toLowerCase() ?? "ssh") as Location["protocol"];
  return { protocol, url: text.replace(/^\w+:\/\//, (scheme) => scheme.toLowerCase()) };
}

export function withoutGitSuffix(url: string): string {
  return url.replace(/\/?\.git\/?$|\/$/, "");
}

/** Equal for the usual spellings of one repository: by https or ssh, with or without `.git`. */
export function locationKey({ protocol, url }: Location): string {
  if (protocol === "file") return url.replace(/\/\.git$/, "");
  const bare = withoutGitSuffix(url).toLowerCase();
  return bare.includes("://") ? bare.replace(/^\w+:\/\/([^/]*@)?/, "") : bare.replace(/^[^@]*@([^:]*):\/?/, "$1/");
}

export function folderNameOf(location: Location): string {
  return sha256(locationKey(location)).slice(0, 32);
}
