# Streams, processes and pages raise the events left out here, so their listeners hear nothing of the repository's own.
library: node-events
language: javascript
summaries:
  - call: "*.{emit,emitAsync}"
    when:
      {
        kind: constant,
        not:
          {
            is: [data, end, error, close, finish, exit, open, message, change, click, line, entry, response, progress],
          },
      }
    saves: { in: event, under: 0, value: 1... }
  - call: "*.{on,once,addListener,prependListener}"
    when: { kind: constant }
    loads: { in: event, under: 0, into: 1 }
  - call: "{setTimeout,setInterval}"
    when: { kind: function, all: [{ of: 2, kind: given }] }
    calls: { function: 0, with: [2...] }
  - call: "setImmediate process.nextTick"
    when: { kind: function, all: [{ of: 1, kind: given }] }
    calls: { function: 0, with: [1...] }
examples:
  command-injection:
    fires:
      - |-
        --- app.js
        const bus = new (require("events"))();
        bus.on("uploaded", (size, name) => require("child_process").exec("wc " + name));
        app.post("/", (req, res) => bus.emit("uploaded", 1, req.body.name));
      - setTimeout((name) => require("child_process").exec("wc " + name), 10, value);
  path-traversal:
    quiet:
      - |-
        --- app.js
        const bus = new (require("events"))();
        bus.on("renamed", (file, title) => require("fs").readFileSync(file));
        app.post("/", (req, res) => bus.emit("renamed", "a.txt", req.body.title));
