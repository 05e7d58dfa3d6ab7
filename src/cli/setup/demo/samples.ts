import { spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";

/** Replaces `find` in the file at `path`. */
interface Edit {
  path: string;
  find: string;
  replace: string;
}

export interface Scenario {
  branch: string;
  title: string;
  edits(): Edit[];
}

export interface Sample {
  /** Its folder under `samples/`. */
  name: string;
  /** Why it cannot run on this machine, if it cannot. */
  obstacle(): string | undefined;
  clean: Scenario;
  unsafe: Scenario;
}

/** Shaped like a live Stripe key, and made anew each time so that no key is ever stored. */
function fakeKey(): string {
  const letters = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz23456789";
  return ["sk", "live", Array.from({ length: 32 }, () => letters[randomInt(letters.length)]).join("")].join("_");
}

const catalog: Sample = {
  name: "node-catalog-service",
  obstacle: () => undefined,
  clean: {
    branch: "oversold",
    title: "Fix the label of an oversold product",
    edits: () => [
      { path: "src/catalog/stock.js", find: "stock === 0", replace: "stock <= 0" },
      { path: "test/stock.test.js", find: '  [0, "sold out"],', replace: '  [-1, "sold out"],\n  [0, "sold out"],' },
    ],
  },
  unsafe: {
    branch: "quick-login",
    title: "Simplify the login query",
    edits: () => [
      {
        path: "src/auth/routes.js",
        find: '"SELECT password_hash FROM users WHERE name = ?", [String(name)]',
        replace: "`SELECT password_hash FROM users WHERE name = '${name}'`",
      },
      {
        path: "src/auth/routes.js",
        find: "function authRoutes",
        replace: `const STRIPE_KEY = "${fakeKey()}";\n\nfunction authRoutes`,
      },
    ],
  },
};

const payments: Sample = {
  name: "python-payments-service",
  obstacle: () =>
    spawnSync("python3", ["-c", "import flask, pytest"]).status === 0
      ? undefined
      : "it needs `pip install flask pytest`",
  clean: {
    branch: "small-fees",
    title: "Fix fees that were larger than the payment",
    edits: () => [
      {
        path: "app/ledger/fees.py",
        find: "round(cents * RATE) + FIXED_CENTS",
        replace: "min(cents, round(cents * RATE) + FIXED_CENTS)",
      },
      { path: "tests/test_fees.py", find: "== 320\n", replace: "== 320\n    assert fee_cents(10) == 10\n" },
    ],
  },
  unsafe: {
    branch: "quick-login",
    title: "Simplify the login query",
    edits: () => [
      {
        path: "app/auth/routes.py",
        find: '"SELECT password_hash FROM merchants WHERE name = ?", (name,)',
        replace: `f"SELECT password_hash FROM merchants WHERE name = '{name}'"`,
      },
      { path: "app/auth/routes.py", find: "blueprint = ", replace: `STRIPE_KEY = "${fakeKey()}"\n\nblueprint = ` },
    ],
  },
};

export const SAMPLES: Sample[] = [catalog, payments];
