import { execFileSync } from "node:child_process";
import { join } from "node:path";

const MODULES = 30;

const source = (name, version) =>
  `export function price${name}(order) {\n  const net = order.items.reduce((sum, item) => sum + item.price, 0);\n  return net + ${version};\n}\n`;

function commit(ref, mark, parent, files) {
  const edits = files.map(
    ([name, version]) => `M 644 inline src/module${name}.js\ndata <<END\n${source(name, version)}END\n`,
  );
  const header = `commit refs/heads/${ref}\nmark :${mark}\ncommitter Bench <bench@example.com> ${1.7e9 + mark} +0000\ndata 6\nChange\n`;
  return `${header}${parent ? `from :${parent}\n` : ""}${edits.join("")}\n`;
}

/**
 * The events of a new repository of 30 JavaScript files: pull requests and promotions in turn, each of which edits one
 * function. It has no tests, which would only measure themselves.
 */
export function changesOf({ dir }, name, count) {
  const url = join(dir, "repositories", name);
  execFileSync("git", ["init", "--quiet", "--bare", "--initial-branch=main", url]);
  const branches = Array.from({ length: count }, (_, index) => (index % 2 ? "main" : `pull-${index}`));
  const first = commit(
    "main",
    1,
    0,
    Array.from({ length: MODULES }, (_, index) => [index, 0]),
  );
  const later = branches.map((branch, index) =>
    commit(branch, index + 2, index + 1 - (index % 2), [[index % MODULES, index + 1]]),
  );
  const input = [first, ...later, ...branches.map((_, index) => `get-mark :${index + 2}\n`)].join("");
  const heads = execFileSync("git", ["fast-import", "--quiet"], { cwd: url, input, encoding: "utf8" }).split("\n");

  return branches.map((branch, index) => ({
    event_id: `${name}-${index}`,
    source: "manual",
    requested_by: "bench",
    repo: { url, name, default_branch: "main" },
    change: {
      ...{ head_sha: heads[index], branch, title: `Change ${index}`, description: "", author: "author-1" },
      ...(branch !== "main" && { pr_id: `${index + 1}` }),
    },
    target_transition: { from_env: "dev", to_env: "test" },
  }));
}
