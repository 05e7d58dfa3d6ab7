import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { eventually } from "./gateway-client.ts";

const isAlive = ({ exitCode, signalCode }: ChildProcess) => exitCode === null && signalCode === null;

/** Servers that a test starts together, with exactly the variables `env`. */
export function daemons(env: NodeJS.ProcessEnv) {
  const started: { child: ChildProcess; log: string }[] = [];
  return {
    start(program: string, ...args: string[]) {
      const daemon = { child: spawn(program, args, { env, stdio: ["ignore", "ignore", "pipe"] }), log: "" };
      daemon.child.stderr.on("data", (text) => (daemon.log = `${daemon.log}${text}`.slice(-4000)));
      started.unshift(daemon);
    },
    /** Waits for `ready`, and fails with its log if one of them ends meanwhile. */
    until: (ready: () => unknown) =>
      eventually(() => {
        const ended = started.find(({ child }) => !isAlive(child));
        if (ended) throw new Error(`${ended.child.spawnfile} has ended:\n${ended.log}`);
        return ready();
      }),
    async stop() {
      for (const { child } of started) if (isAlive(child) && child.kill("SIGKILL")) await once(child, "exit");
    },
  };
}
