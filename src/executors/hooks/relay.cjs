// Runs inside the sandbox, whose only network is its own loopback. Passes each listed port on to a socket that the
// server listens on, then runs the job. Arguments: [{host, port, socket}] as JSON, then the job's command.
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { connect, createServer } = require("node:net");
const { constants } = require("node:os");

// Node opens these lazily and makes them non-blocking, which the job would share and fail on. A spawn undoes that.
void [process.stdout, process.stderr];

const [routes, program, ...args] = process.argv.slice(2);

function listen({ host, port, socket }) {
  const server = createServer({ allowHalfOpen: true }, (client) => {
    const outside = connect({ path: socket, allowHalfOpen: true });
    client.on("error", () => outside.destroy());
    outside.on("error", () => client.destroy());
    client.pipe(outside).pipe(client);
  });
  return once(server.listen(port, host), "listening");
}

Promise.all(JSON.parse(routes).map(listen)).then(() => {
  // The job's own NODE_OPTIONS were held back from this process.
  const { SENTINEL_NODE_OPTIONS: options, ...env } = process.env;
  const child = spawn(program, args, { stdio: "inherit", env: options ? { ...env, NODE_OPTIONS: options } : env });
  child.on("error", (error) => {
    console.error(`Cannot start ${program}: ${error.message}`);
    process.exit(127);
  });
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
});
