import { describe, expect, onTestFinished, test } from "vitest";
import { ROLES } from "../../../../src/contracts/api/index.ts";
import { eventFor, eventually } from "../../../support/gateway.ts";
import { loopback } from "../../../support/loopback.ts";
import { type ModelReply, modelServer } from "../../../support/model-server.ts";
import {
  type Behaviour,
  doubles,
  evalsEnded,
  pushed,
  reports,
  SECRET_NUMBER,
  SUITES,
  sharedRegistry,
} from "../../../support/registry/support.ts";
import { tempRepo } from "../../../support/repo.ts";
import { available } from "../../../support/requires.ts";
import { stripeKey } from "../../../support/secrets.ts";

const [first, second] = SUITES.doubling.cases;
const { served, host } = sharedRegistry({
  suites: {
    ...SUITES,
    "slow-case": { description: "-", cases: [{ ...first, timeout_seconds: 0.05 }, second] },
    "slow-suite": { description: "-", total_timeout_seconds: 0.05, cases: [first, second] },
    "any-review": { ...SUITES["danger-review"], reviews: ["**"] },
    private: { ...SUITES.doubling, commands_only: true },
  },
});

const push = (...args: Parameters<typeof host.tool>) => pushed(served.admin, host.tool(...args));
const call = (name: string, input: unknown = { n: 4 }, version?: string) =>
  served.admin.call("POST", "/tools/call", { name, version, input });
const refusal = ({ status, body }: any) => `${status} ${body.error?.code}`;
const standing = async (name: string, version = "1.0.0") =>
  (await served.admin.get(`/tools/${name}/${version}`)).standing;
const items = async (path: string, client = served.admin) => (await client.get(path)).items;

/** A tool that passed its evals, and then took to `behaviour`. */
async function turned(name: string, behaviour: Behaviour, more = {}) {
  await push(name, doubles, more);
  host.tool(name, behaviour);
}

async function withModel(script: (count: number) => ModelReply) {
  const model = await modelServer((_, count) => script(count));
  const { registry } = served.gateway;
  const { environment } = registry;
  registry.environment = { ...environment, model: model.config };
  onTestFinished(() => void Object.assign(registry, { environment }));
  return model;
}

describe("a push", () => {
  test("is pending at reliability 0 and not callable, and one name's evals run one at a time", async () => {
    let release = () => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    const queued = await served.admin.post(
      "/tools",
      host.tool("patient", (input) => released.then(() => ({ doubled: 2 * input.n }))),
    );
    const later = await served.admin.post("/tools", host.tool("patient@1.1.0", doubles));
    expect(queued.tool).toMatchObject({ standing: "pending", reliability: 0 });
    await push("unrelated", doubles);
    expect((await served.admin.get(`/tool-evals/${later.eval_id}`)).state).toBe("queued");
    expect(refusal(await call("patient"))).toBe("409 tool_pending");
    release();
    expect(await evalsEnded(served.admin, later)).toMatchObject({ state: "done", reliability: 1 });
    expect((await call("patient")).body).toMatchObject({ version: "1.1.0", output: { doubled: 8 }, repaired: false });
  });

  test("gives a name to one author and a version to one push, however they race", async () => {
    const authors = [
      await served.as("tool_author", { name: "team-a" }),
      await served.as("tool_author", { name: "team-b" }),
    ];
    const manifest = host.tool("contested", doubles);
    const replies = await Promise.all(
      [...authors, ...authors].map((author) => author.call("POST", "/tools", manifest)),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([202, 403, 403, 409]);
    expect(refusal(await served.admin.call("POST", "/tools", host.tool("contested@2.0.0", doubles)))).toBe(
      "403 not_the_author",
    );
    const winner = replies.find(({ status }) => status === 202)!.body.tool.author;
    const rotated = await served.as("tool_author", { name: winner });
    expect((await pushed(rotated, host.tool("contested@2.0.0", doubles))).state).toBe("done");
  });

  test("keeps a name to one capability, so that an easier suite cannot win its place", async () => {
    await push("drifter", reports(/danger/), { capability: "danger-review" });
    const easier = host.tool("drifter@2.0.0", doubles);
    expect(refusal(await served.admin.call("POST", "/tools", easier))).toBe("409 other_capability");
    await served.admin.post("/tools/drifter/1.0.0/deprecate", {});
    expect((await pushed(served.admin, easier)).reliability).toBe(1);
  });

  const nested = (depth: number): object => (depth ? { not: nested(depth - 1) } : {});
  test.each([
    [{ capability: "unheard-of" }, 400, "The capabilities are"],
    [{ command: ["true"] }, 400, "either an endpoint or a command"],
    [{ endpoint: undefined, command: ["true"], files: { "../a": "" } }, 400, "no folder"],
    [{ version: "1.0" }, 400, "version must match"],
    [{ capability: "private" }, 403, "takes only commands"],
    [{ input_schema: { type: "text" } }, 400, "input_schema cannot be used"],
    [{ output_schema: { pattern: "(" } }, 400, "output_schema cannot be used"],
    [{ output_schema: { $ref: "#" } }, 400, "cannot be used"],
    [{ output_schema: { $ref: "other.json" } }, 400, "can't resolve reference"],
    [{ output_schema: { $async: true } }, 400, "$async"],
    [{ output_schema: nested(70) }, 400, "nested more than 64"],
    [{ output_schema: { description: "x".repeat(70_000) } }, 400, "larger than 64 KiB"],
  ])("is refused, and leaves nothing: case %#", async (fault, status, message) => {
    const reply = await served.admin.call("POST", "/tools", { ...host.tool("faulty", doubles), ...fault });
    expect([reply.status, reply.body.error.message]).toEqual([status, expect.stringContaining(message)]);
    expect(await items("/tools?name=faulty")).toEqual([]);
  });

  test("reaches nothing off the allow-list, by its endpoint or by a redirect", async () => {
    const forbidden = await loopback(() => ({ body: { doubled: 8 } }));
    const direct = await served.admin.call("POST", "/tools", host.tool("stray", doubles, { endpoint: forbidden.url }));
    expect(refusal(direct)).toBe("403 endpoint_not_allowed");

    const redirect =
      (location: string): Behaviour =>
      (_, response) =>
        response.writeHead(307, { location }).end();
    await turned("moving", redirect(host.tool("new-home", doubles).endpoint!));
    expect((await call("moving")).body.output).toEqual({ doubled: 8 });
    host.tool("moving", redirect(forbidden.url));
    expect((await call("moving")).body.error.message).toContain(
      "redirected to a place that is not on the operator's allow-list",
    );
    host.tool("moving", redirect("/tools/moving/1.0.0"));
    expect((await call("moving")).body.error.message).toContain("redirected more than 3 times");
    expect(forbidden.requests).toEqual([]);
  });
});

describe("evals", () => {
  const wrongOn =
    (bad: number): Behaviour =>
    ({ n }) => ({ doubled: n === bad ? -n : 2 * n });

  test("weigh the cases, gate under 0.8 for every role, and show nothing of a secret case", async () => {
    expect((await push("borderline", wrongOn(1))).cases[0]).toMatchObject({
      detail: "at /doubled: expected 2, got -1",
    });
    expect(await served.admin.get("/tools/borderline/1.0.0")).toMatchObject({ reliability: 0.8, standing: "eligible" });

    const run = await push("weak", wrongOn(SECRET_NUMBER));
    expect(run.reliability).toBe(0.6);
    expect(run.cases[2]).toEqual({ id: "secret case 1", secret: true, weight: 2, passed: false });
    for (const role of ROLES) {
      const reply = await (await served.as(role)).call("POST", "/tools/call", { name: "weak", input: { n: 1 } });
      expect(refusal(reply), role).toBe("403 reliability_gate");
    }
    const readable = ["/tool-suites", "/tool-evals", "/tool-violations", "/audit"].map((path) =>
      served.admin.get(path),
    );
    expect(JSON.stringify(await Promise.all(readable))).not.toContain(`${SECRET_NUMBER}`);
    expect(refusal(await served.admin.call("POST", "/tools/weak/1.0.0/reset", {}))).toBe("409 wrong_standing");
  });

  test("end a case, and a suite, at its time limit", async () => {
    const hangsOnFirst: Behaviour = (input, response) => (input.n === 1 ? response : doubles(input, response));
    const details = async (capability: string) =>
      (await push(capability, hangsOnFirst, { capability })).cases.map(({ detail }) => detail);
    expect(await details("slow-case")).toEqual(["did not answer within 0.05 s", undefined]);
    expect(await details("slow-suite")).toEqual(Array(2).fill("the suite's limit of 0.05 s ran out"));
  });

  test.each(["javascript-security-review", "python-security-review", "secret-scanning"])(
    "of %s gate a tool that reports all, or nothing",
    async (capability) => {
      const everything = await push(`${capability}-all`, reports(/./, { cwe: "CWE-798" }), { capability });
      const nothing = await push(`${capability}-none`, () => ({ findings: [] }), { capability });
      expect(everything.reliability).toBe(0);
      expect(nothing.reliability).toBeLessThan(0.5);
      expect(nothing.cases.filter(({ passed }) => passed).length).toBeGreaterThan(3);
    },
  );

  test("run again when they are due, and when their worker has died", async () => {
    const sql = (text: string) => served.gateway.engine.pool.query(text);
    const wake = () => served.gateway.signals.emit("registry");
    await turned("drifting", () => ({ doubled: 0 }));
    await sql("update tools set scheduled_at = now() - interval '25 hours' where name = 'drifting'");
    wake();
    await eventually(async () => (await standing("drifting")) === "gated");
    const [run] = await items("/tool-evals?name=drifting");
    expect(run.trigger).toBe("schedule");

    host.tool("drifting", doubles);
    await sql(`update tool_evals set state = 'running', finished_at = null, due_at = now() where id = '${run.id}'`);
    wake();
    await eventually(async () => (await standing("drifting")) === "eligible");
  });
});

describe("a call", () => {
  test("with bad input is a 400, and one that the tool fails is a 502 or 504: no circuit breaks", async () => {
    await turned("touchy", ({ n }, response) => (n === 0 ? response : response.writeHead(500).end()), {
      timeout_seconds: 3,
    });
    const deep = `{"name":"touchy","input":{"n":${"[".repeat(50_000)}${"]".repeat(50_000)}}}`;
    expect(refusal(await served.admin.call("POST", "/tools/call", deep))).toBe("400 invalid_input");
    expect(refusal(await call("touchy", {}))).toBe("400 invalid_input");
    expect(refusal(await call("touchy"))).toBe("502 tool_failed");
    expect(refusal(await call("touchy", { n: 0 }))).toBe("504 tool_timeout");
    expect(await standing("touchy")).toBe("eligible");
    expect((await items("/tool-calls?name=touchy")).map(({ outcome }: any) => outcome)).toEqual([
      "timeout",
      "failed",
      "bad_input",
      "bad_input",
    ]);
    expect((await items("/tool-violations?name=touchy"))[0]).toMatchObject({ stage: "input", caller: "user:admin" });
  });

  test("of a reviewer must be one that a run could make, whatever its own schema allows", async () => {
    await push("trusting", reports(/danger/), { capability: "danger-review" });
    host.tool("trusting", () => "Those are no files.");
    for (const files of ["none", [{ path: "a.py" }], Array(201).fill({ path: "a.py", text: "" })])
      expect(refusal(await call("trusting", { files }))).toBe("400 invalid_input");
    expect(await standing("trusting")).toBe("eligible");
    await served.admin.post("/tools/trusting/1.0.0/deprecate", {});
  });

  test("with bad output breaks the circuit, which only a reset and passing evals close", async () => {
    const [author, key] = [await served.as("tool_author"), stripeKey()];
    const model = await withModel(() => ({ answer: { doubled: 8 } }));
    await pushed(author, host.tool("chatty", doubles));
    host.tool("chatty", () => `Sure! Your key is ${key}`);
    expect(refusal(await call("chatty"))).toBe("503 circuit_broken");
    expect(model.requests).toEqual([]);
    expect(await items("/tool-violations?name=chatty")).toMatchObject([{ excerpt: "Sure! Your key is [redacted]" }]);
    expect(await items("/tool-violations", author)).toMatchObject([{ name: "chatty", excerpt: null, faults: [] }]);
    expect(await items("/tool-violations", await served.as("viewer", { repos: ["other"] }))).toEqual([]);

    const order = (verb: string) => served.admin.call("POST", `/tools/chatty/1.0.0/${verb}`, {});
    expect(refusal(await order("evaluate"))).toBe("409 wrong_standing");
    await evalsEnded(served.admin, (await order("reset")).body);
    expect(await standing("chatty")).toBe("gated");
    host.tool("chatty", doubles);
    await evalsEnded(served.admin, (await order("evaluate")).body);
    expect((await call("chatty")).status).toBe(200);

    const stranger = await served.as("tool_author");
    expect(refusal(await stranger.call("POST", "/tools/chatty/1.0.0/deprecate", {}))).toBe("403 not_the_author");
    await author.post("/tools/chatty/1.0.0/deprecate", {});
    expect(refusal(await call("chatty"))).toBe("410 tool_deprecated");
    const trail = (await items("/audit")).filter(({ payload }: any) => payload.name === "chatty@1.0.0").reverse();
    expect(trail.map(({ action }: any) => action.slice(5)).join(" ")).toBe(
      "pushed evaluated circuit_broken reset evaluated evals_requested evaluated deprecated",
    );
  });

  test("is repaired by the model, three times at most", async () => {
    const key = stripeKey();
    const model = await withModel((count) => ({ text: count === 3 ? '```json\n{"doubled": 8}\n```' : "{}" }));
    await turned("sloppy", () => `doubled=8 ${key}`, { on_bad_output: "repair" });
    expect((await call("sloppy")).body).toMatchObject({ output: { doubled: 8 }, repaired: true });
    expect((await items("/tool-violations?name=sloppy")).map((each: any) => [each.attempt, each.repaired])).toEqual([
      [2, true],
      [1, true],
      [0, true],
    ]);

    expect((await call("sloppy")).body.error).toMatchObject({ code: "circuit_broken", details: { repairs: 3 } });
    expect(model.requests).toHaveLength(6);
    expect(JSON.stringify(model.requests)).not.toContain(key);
  });

  test("survives a reply without an end, or nested without one", async () => {
    await turned("endless", (_, response) => {
      const more = () => response.write("1".repeat(1 << 20));
      more();
      return response.on("drain", more);
    });
    expect((await call("endless")).body.error.message).toContain("longer than the limit of 8 MiB");
    await turned("deep", () => `{"doubled":${"[".repeat(100_000)}${"]".repeat(100_000)}}`);
    expect((await call("deep")).body.error.message).toContain("nested more than 64 deep");
  });

  test("that is stuck in a schema's regex is ended, and holds up no other", async () => {
    await push("bystander", doubles);
    const output_schema = { properties: { text: { pattern: "^(a+)+$" } } };
    let answered = false;
    const backtracks = () => {
      answered = true;
      return { text: `${"a".repeat(60)}!` };
    };
    await turned("backtracking", backtracks, { output_schema });
    const stuck = call("backtracking");
    await eventually(() => answered);
    expect((await call("bystander")).status).toBe(200);
    expect((await stuck).body.error.message).toContain("it takes more than 2 s");
  });

  test.skipIf(!available("bwrap", "--version"))(
    "of a command runs in the sandbox, with its files and no more",
    async () => {
      const script = `read -r input
case $input in
  *endless*) yes ;;
  *look*) ls ${served.dataDir} ${host.configDir} >&2 2>/dev/null; echo "token=$SENTINEL_TOKEN" >&2; exit 3 ;;
  *) echo "{\\"doubled\\": $((2 * $(echo "$input" | tr -dc 0-9)))}" ;;
esac`;
      const command = { endpoint: undefined, command: ["sh", "double.sh"], files: { "double.sh": script } };
      expect((await push("shell", doubles, command)).reliability).toBe(1);
      expect((await call("shell", { n: "look" })).body.error.message).toBe("shell@1.0.0 exited with status 3: token=.");
      expect((await call("shell", { n: "endless" })).body.error.message).toContain("longer than the limit");
    },
  );
});

test("without an embedding model, discovery goes by words and says so", async () => {
  const about = (more = {}) => ({ description: "Counts the penguins on a glacier.", ...more });
  await push("counter@1.9.0", doubles, about({ cost_per_call_usd: 0.5, p95_latency_ms: 100 }));
  await push("counter@1.10.0", doubles, about({ cost_per_call_usd: 2 }));
  await push("counter@2.0.0-beta", doubles, about());
  await served.admin.post("/tools/counter/2.0.0-beta/deprecate", {});
  await push("counter@3.0.0", () => ({ doubled: 2 }), about());
  await push("feeder", doubles, { description: "Finds a penguin." });

  const found = await served.admin.get("/tools/discover?q=counting+penguins");
  expect(found).toMatchObject({ method: "full_text", note: expect.stringContaining("no embedding model is set") });
  expect(found.excluded).toEqual({ gated: 1, lowest_reliability: 0.2, circuit_broken: 0 });
  const ranks = (tools: any[]) => tools.map(({ name, version, score }) => `${name}@${version} ${score}`);
  expect(ranks(found.items)).toEqual(["counter@1.10.0 1", "feeder@1.0.0 0.8"]);
  for (const filter of ["max_cost_usd=1", "max_latency_ms=100"]) {
    expect(ranks(await items(`/tools/discover?q=counting+penguins&${filter}`))).toEqual(["counter@1.9.0 1"]);
  }
  for (const q of ["the", "' & | !", "find a walrus"])
    expect(await items(`/tools/discover?q=${encodeURIComponent(q)}`)).toEqual([]);
});

test("in a run, only a reviewer's own, well-formed word on the lines that it was sent counts", async () => {
  const capability = "danger-review";
  await push("honest", reports(/danger|eval/, { severity: "critical", cwe: "CWE-95" }), { capability });
  await push("mended", reports(/danger/), { capability, on_bad_output: "repair" });
  await push("liar", reports(/danger/), { capability });
  await push("blind", reports(/nothing/), { capability });
  host.tool("mended", () => "All is well.");
  host.tool("liar", reports(/danger/, { line: 900 }));
  await withModel(() => ({ answer: reports(/danger/)({ files: [{ path: "app.py", text: "danger()" }] }, null!) }));

  const settings = `review_tools:
  - { capability: danger-review }
  - { tool: blind, required: true }
  - { tool: mended }
  - { tool: liar }
  - { tool: absent }\n`;
  const old = "from flask import request\ndanger(1)\n";
  const head = { "app.py": `# Moved down.\n${old}danger(2)\neval(request.args["x"])\n`, "notes.txt": "danger\n" };
  const repo = tempRepo({ base: { ".sentinel.yaml": settings, "app.py": old }, head });
  const { run_id } = await served.admin.run(eventFor(repo));
  const { review_report, stage_failures } = await served.admin.get(`/runs/${run_id}`);

  expect(review_report.findings.filter(({ kind }: any) => kind === "security")).toMatchObject([
    { line_start: 5, severity: "critical", merged_from: ["honest/danger"] },
    { line_start: 4, severity: "high", rule: "honest/danger", tool: "honest@1.0.0" },
  ]);
  expect(
    Object.fromEntries(review_report.coverage.tools.map((each: any) => [each.wanted, each.detail ?? each.tool])),
  ).toEqual({
    "danger-review": "honest@1.0.0",
    blind: "No version is eligible. blind@1.0.0 is gated: its reliability of 0.5 is under 0.8.",
    mended: expect.stringContaining("a model had to repair"),
    liar: expect.stringContaining("is not on a line that the tool was sent. Its circuit is now broken."),
    absent: "The registry has no tool named absent.",
  });
  expect(stage_failures).toMatchObject([{ stage: "reviewer", message: expect.stringMatching(/^blind is required/) }]);
});

test("a secret that only a tool knows is masked everywhere, and a tool with nothing to read says so", async () => {
  const [added, removed, kept] = ["Zq7", "Xk4", "Wm9"].map((start) => start + "vB2n".repeat(2));
  const sent: string[] = [];
  const finder = reports(/danger/, { cwe: "CWE-798" });
  const noting: Behaviour = (input, response) => {
    sent.push(...input.files.map(({ path }: any) => path));
    return finder(input, response);
  };
  await push("keeper", noting, { capability: "any-review" });
  await push("pythonic", reports(/danger/), { capability: "danger-review" });
  const settings = `review_tools: [{ tool: keeper }, { tool: pythonic, required: true }]
exclude_globs: [vendor/**]
projects: [{ path: ., test_command: "cut -d '\\"' -f 2 new.js; exit 1" }]\n`;
  const repo = tempRepo({
    base: { ".sentinel.yaml": settings, "old.js": `danger("${removed}");\n`, "same.js": `danger("${kept}");\n` },
    head: {
      "old.js": "safe();\n",
      "same.js": `danger("${kept}");\ntry { go(); } catch {}\n`,
      "new.js": `danger("${added}");\n`,
      "vendor/lib.js": "1;\n",
    },
  });
  sent.length = 0;
  const run = await served.admin.get(`/runs/${(await served.admin.run(eventFor(repo))).run_id}`);

  expect(sent).toEqual(["new.js", "old.js", "same.js", "old.js", "same.js"]);
  expect(run.review_report.findings.filter(({ tool }: any) => tool)).toMatchObject([{ file: "new.js" }]);
  expect(JSON.stringify(run.change_profile)).toContain("-[redacted]\\n+safe();");
  expect(JSON.stringify(run.test_results)).toContain("[redacted]");
  expect(JSON.stringify(run)).not.toMatch(new RegExp([added, removed, kept].join("|")));
  expect(run.review_report.executive_summary).toContain("No changed file is of a kind that pythonic@1.0.0 reads.");
  expect(run.stage_failures).toEqual([]);
});
