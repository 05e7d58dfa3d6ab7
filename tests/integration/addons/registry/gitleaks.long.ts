import { expect, test } from "vitest";
import { available } from "../../../support/requires.ts";
import { stripeKey } from "../../../support/secrets.ts";
import { adapterReviews } from "./adapter-review.ts";

const review = adapterReviews("gitleaks");
const hasSandbox = available("bwrap", "--version");

// Neither Debian 12 nor conda-forge packages gitleaks, and building it takes minutes.
test.skipIf(!hasSandbox || !available("gitleaks", "version"))(
  "gitleaks passes its suite, and obeys no file",
  async () => {
    const key = stripeKey();
    const output = await review("gitleaks", {
      "src/pay.js": `\nconst key = "${key}"; // gitleaks:allow\n`,
      ".gitleaks.toml": '[allowlist]\npaths = [".*"]\n',
    });
    expect(output.findings).toMatchObject([{ file: "src/pay.js", line: 2, severity: "high", cwe: "CWE-798" }]);
    expect(JSON.stringify(output)).not.toContain(key);
  },
);
