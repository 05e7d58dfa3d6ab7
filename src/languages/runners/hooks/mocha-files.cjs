// Of the files that Mocha finds, this takes out the tests that were not chosen.
const { readFileSync, realpathSync } = require("node:fs");
const { createRequire } = require("node:module");

const leftOut = new Set(JSON.parse(readFileSync(process.env.SENTINEL_LEFT_OUT, "utf8")));
const lists = new WeakMap();
try {
  Object.defineProperty(createRequire(realpathSync(process.argv[1]))("mocha").prototype, "files", {
    get() {
      return lists.get(this);
    },
    set(files) {
      lists.set(
        this,
        files.filter((file) => !leftOut.has(file)),
      );
    },
  });
} catch {
  // A Mocha that is built otherwise runs more tests than it need, which is safe.
}
