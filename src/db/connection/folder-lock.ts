import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, readdir, realpath, rm } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { sha256 } from "../../contracts/common/digest.ts";
import { InputError } from "../../contracts/common/errors.ts";

/** The kernel allows a socket's path about 104 bytes. */
const MAX_SOCKET_FOLDER = 85;

async function answers(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    return !["ECONNREFUSED", "ENOENT"].includes((error as NodeJS.ErrnoException).code ?? "");
  } finally {
    socket.destroy();
  }
}

type Release = () => Promise<void>;

/**
 * Keeps `dataDir` to this process, unless another has it, and returns the function that lets it go. The lock is a
 * listening socket: unlike a file with a process id, it ends with its process, and holds across containers.
 */
async function tryLock(dataDir: string): Promise<Release | undefined> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const real = await realpath(dataDir);
  const inside = join(real, "lock");
  const folder = Buffer.byteLength(inside) <= MAX_SOCKET_FOLDER ? inside : `/tmp/sentinel-${sha256(real).slice(0, 24)}`;
  await mkdir(folder, { recursive: true, mode: 0o700 });

  // Each starter listens first and looks second, so of two that race at least one sees the other.
  const own = randomBytes(6).toString("hex");
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(join(folder, own)), "listening");
  const release = (): Promise<void> => new Promise((resolve) => server.close(() => resolve()));

  for (const name of await readdir(folder)) {
    if (name === own) continue;
    if (await answers(join(folder, name))) {
      await release();
      return undefined;
    }
    await rm(join(folder, name), { force: true });
  }
  return release;
}

export async function lockFolder(dataDir: string, advice: string): Promise<Release> {
  const release = await tryLock(dataDir);
  if (!release) throw new InputError(`The data folder ${dataDir} is in use by another Sentinel process. ${advice}`);
  return release;
}

/** Takes the first free one of `parent/1`, `parent/2` and so on, so that a restarted process finds its mirrors. */
export async function lockNumberedFolder(parent: string): Promise<{ folder: string; release: Release }> {
  for (let number = 1; ; number++) {
    const folder = join(parent, `${number}`);
    const release = await tryLock(folder);
    if (release) return { folder, release };
  }
}
