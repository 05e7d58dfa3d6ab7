// The bundle's version of src/contracts/common/precompiled.ts.
import { createHash } from "node:crypto";
import { Ajv } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import formats from "ajv-formats";
import { RepoConfigFile } from "../dist/config/operator.js";
import { PolicyFile } from "../dist/config/policy.js";
import { SettingsFile } from "../dist/config/settings.js";
import { Weights } from "../dist/contracts/settings/policy.js";
import { CONTRACTS } from "../dist/graph/state.js";

const SCHEMAS = [...Object.values(CONTRACTS), PolicyFile, Weights, RepoConfigFile, SettingsFile];
const keyOf = (schema) => `v${createHash("sha1").update(JSON.stringify(schema)).digest("hex")}`;

export function validatorsModule() {
  const ajv = new Ajv({ messages: false, code: { source: true } });
  formats.default(ajv, ["date-time"]);
  const keys = SCHEMAS.map(keyOf);
  for (const schema of SCHEMAS) ajv.addSchema(schema, keyOf(schema));
  return `
    import { createHash } from "node:crypto";
    const validators = {};
    (function (exports) { ${standalone.default(ajv, Object.fromEntries(keys.map((key) => [key, key])))} })(validators);
    const keyOf = ${keyOf};
    const found = new WeakMap();
    export function precompiled(schema) {
      if (!found.has(schema)) found.set(schema, validators[keyOf(schema)]);
      return found.get(schema);
    }`;
}
