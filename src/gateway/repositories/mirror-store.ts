import { existsSync } from "node:fs";
import { utimes } from "node:fs/promises";
import { join } from "node:path/posix";
import { messageOf } from "../../contracts/common/errors.ts";
import { largeFileIn } from "../../git/pointers.ts";
import type { Store } from "../../git/store.ts";
import { hasCommit } from "../../git/submodules.ts";
import { ApiError } from "../api-error.ts";
import type { Gateway } from "../gateway.ts";
import { downloadLargeFiles } from "./large-files.ts";
import { type Location, locationKey } from "./location.ts";
import { mirrorOf } from "./mirror.ts";

/** Git reads a submodule's `./` or `../` address as if the repository's own were a folder. */
export function submoduleUrl(parent: string, url: string): string {
  if (!/^\.\.?\//.test(url)) return url;
  const start = /^(\w+:\/\/[^/]*|[^/]*:)/.exec(parent)?.[0] ?? "";
  return start + join(parent.slice(start.length), url).replace(/\/$/, "");
}

function hostOf(location: Location): string | undefined {
  return locationKey(location).split("/")[0];
}

/** What checkouts get from a mirror: each submodule has a mirror of its own, under the same allow-list and limits. */
export function mirrorStore(gateway: Gateway, source: { name: string; url: string }, signal: AbortSignal): Store {
  const location = gateway.config.allows(source.url);
  const { dir } = mirrorOf(gateway, source, signal);

  async function storeWith(url: string, commit: string): Promise<Store | string> {
    const there = gateway.config.allows(url);
    // A repository's token goes to no other server, and is not sent in the clear where its own is not.
    const isNear = hostOf(there) === hostOf(location) && there.protocol === location.protocol;
    const submodule = { name: isNear ? source.name : locationKey(there), url };
    const mirror = mirrorOf(gateway, submodule, signal);
    const isHere = async (): Promise<boolean> => existsSync(mirror.dir) && hasCommit(mirror.dir, commit);
    if (!(await isHere())) await mirror.update();
    if (!(await isHere())) await mirror.fetch(commit);
    if (!(await isHere())) return `its repository has no commit ${commit.slice(0, 7)}`;
    // Retention goes by this time.
    await utimes(mirror.dir, new Date(), new Date());
    return mirrorStore(gateway, submodule, signal);
  }

  return {
    gitDir: dir,
    objects: join(dir, "objects"),
    isMirror: true,
    async submodule({ commit }, trustedUrl) {
      // Or a change could have its tests read any repository that the gateway can.
      if (!trustedUrl) return "the gateway fetches only from an address that the base's .gitmodules gives";
      return storeWith(submoduleUrl(location.url, trustedUrl), commit).catch((error) => {
        signal.throwIfAborted();
        return error instanceof ApiError
          ? "its address matches no --allow pattern of this gateway"
          : `it could not be fetched (${messageOf(error)})`;
      });
    },
    async largeFiles(pointers) {
      const local = location.protocol === "file";
      const stores = local ? [join(location.url, "lfs"), join(location.url, ".git/lfs")] : [join(dir, "lfs")];
      if (location.protocol.startsWith("http")) {
        await downloadLargeFiles(gateway, { name: source.name, location, dir }, pointers, signal).catch((error) => {
          signal.throwIfAborted();
          gateway.log.warn({ error }, "Could not fetch Git LFS content.");
        });
      }
      return (pointer) => stores.map((store) => largeFileIn(store, pointer));
    },
  };
}
