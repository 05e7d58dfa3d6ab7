# What runs before a router's handlers, and what is kept for the current task.
library: handovers
language: javascript
aliases:
  - { name: async_hooks.AsyncLocalStorage().getStore(), as: taskStore }
shared: [taskStore]
summaries:
  - { call: "*.use", builtin: precedes-routes }
  - { call: "async_hooks.AsyncLocalStorage().{run,enterWith}", saves: { in: request, under: receiver, value: 0 } }
  - { call: async_hooks.AsyncLocalStorage().getStore, loads: { in: request, under: receiver } }
  - { call: taskStore.set, saves: { in: request, under: 0, value: 1 } }
  - { call: taskStore.get, loads: { in: request, under: 0 } }
examples:
  command-injection:
    fires:
      - |-
        --- app.js
        const current = new (require("node:async_hooks").AsyncLocalStorage)();
        app.get("/", (req, res, next) => current.run({ tenant: req.query.tenant }, next));
        const backUp = () => require("child_process").exec("dump " + current.getStore().tenant);
    quiet:
      - |-
        --- app.js
        const current = new (require("node:async_hooks").AsyncLocalStorage)();
        app.get("/", (req, res, next) => current.run({ tenant: req.query.tenant, command: "dump main" }, next));
        const backUp = () => require("child_process").exec(current.getStore().command);
