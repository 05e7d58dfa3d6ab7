import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { variable } from "../runner.ts";

/** Git reads the last as "all of it". */
const DEPTHS = [100, 2000, 2 ** 31 - 1];

export interface Checkout {
  /** The output, or undefined if git fails. */
  ask(...args: string[]): string | undefined;
  /** Fetches a commit or a ref, and returns the commit. */
  fetch(name: string): string;
  /** Fetches until every commit that is in only one of the two is here, and their merge base. */
  deepen(base: string, head: string): void;
}

export function hasCheckout(): boolean {
  return existsSync(join(variable("GITHUB_WORKSPACE"), ".git"));
}

/** In variables, so that the token is in no file or command line. The empty value drops the checkout step's own. */
function credentials(token: string): NodeJS.ProcessEnv {
  const key = `http.${variable("GITHUB_SERVER_URL")}/.extraheader`;
  return {
    GIT_CONFIG_COUNT: "2",
    GIT_CONFIG_KEY_0: key,
    GIT_CONFIG_VALUE_0: "",
    GIT_CONFIG_KEY_1: key,
    GIT_CONFIG_VALUE_1: `Authorization: Basic ${btoa(`x-access-token:${token}`)}`,
  };
}

export function openCheckout(token?: string): Checkout {
  if (!hasCheckout()) throw new Error("Local mode needs the code: add an actions/checkout step before this one.");
  const env = { ...process.env, GIT_TERMINAL_PROMPT: "0", ...(token && credentials(token)) };
  const options = { cwd: variable("GITHUB_WORKSPACE"), env, encoding: "utf8" } as const;

  function ask(...args: string[]): string | undefined {
    const { status, stdout } = spawnSync("git", args, options);
    return status === 0 ? stdout.trim() : undefined;
  }
  const isShallow = (): boolean => ask("rev-parse", "--is-shallow-repository") === "true";

  function download(names: string[], depth?: number): void {
    const limit = isShallow() ? [`--depth=${depth}`] : [];
    const args = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", ...limit, "origin", ...names];
    const { status, stderr } = spawnSync("git", args, options);
    if (status !== 0) throw new Error(`Could not fetch ${names.join(" and ")}: ${stderr}`);
  }

  return {
    ask,
    fetch(name) {
      if (!isShallow() && ask("rev-parse", "--verify", `${name}^{commit}`) === name) return name;
      download([name], DEPTHS[0]);
      return ask("rev-parse", "FETCH_HEAD^{commit}") ?? name;
    },
    deepen(base, head) {
      // Where a shallow history is cut off, a commit seems to have no parent.
      const isCutOff = (): boolean => ask("rev-list", "--max-parents=0", `${base}...${head}`) !== "";
      for (const depth of DEPTHS.slice(1)) if (isShallow() && isCutOff()) download([base, head], depth);
    },
  };
}
