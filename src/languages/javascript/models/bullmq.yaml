# With Bull and Bee-Queue. A job's data is what some code adds to the queue of that name.
library: bullmq
language: javascript
aliases:
  - { name: "bull bee-queue", as: bullmq.Queue }
summaries:
  - { call: bullmq.Queue, builtin: names-queue }
  - { call: "bullmq.Queue().{add,createJob}", builtin: adds-job }
  - { call: bullmq.Queue().process, builtin: processes-jobs }
  - { call: bullmq.Worker, builtin: works-queue }
examples:
  ssrf:
    fires:
      - |-
        --- app.js
        import { Queue, Worker } from "bullmq";
        const previews = new Queue("previews");
        app.post("/", (req, res) => previews.add("fetch", { url: req.body.url }));
        new Worker("previews", (job) => fetch(job.data.url));
      - |-
        --- app.js
        const hooks = new (require("bull"))("hooks");
        app.post("/", (req, res) => hooks.add({ target: req.body.url }));
        hooks.process(({ data }) => fetch(data.target));
    quiet:
      - |-
        --- app.js
        import { Queue, Worker } from "bullmq";
        const mail = new Queue("mail");
        app.post("/", (req, res) => mail.add("send", { url: req.body.url }));
        new Worker("feeds", (job) => fetch(job.data.url));
