// Holds one pod's network, which has nothing but loopback. Starts the pod's containers in it, passes connections from
// a socket outside to the pod's port, and prints each event as a line of JSON.
const { spawn } = require("node:child_process");
const { connect, createServer } = require("node:net");

const { containers, socket, port } = JSON.parse(process.argv[2]);

createServer({ allowHalfOpen: true }, (outside) => {
  const inside = connect({ host: "127.0.0.1", port, allowHalfOpen: true }).on("error", () => outside.destroy());
  outside.on("error", () => inside.destroy());
  outside.pipe(inside).pipe(outside);
}).listen(socket);

for (const [name, args] of Object.entries(containers)) {
  const container = spawn("bwrap", args, { stdio: ["ignore", 2, 2] });
  container.on("exit", (exitCode) => console.log(JSON.stringify({ name, exitCode })));
}

(function probe() {
  const link = connect(port, "127.0.0.1", () => {
    link.destroy();
    console.log(JSON.stringify({ ready: true }));
  }).on("error", () => setTimeout(probe, 50));
})();
