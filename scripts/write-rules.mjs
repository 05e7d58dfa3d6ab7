// Writes docs/rules.md from the rules in dist/. Build first.
import { writeFileSync } from "node:fs";
import { referenceMarkdown } from "../dist/reporters/rules/markdown.js";
import { rulesWith } from "../dist/tools/review/reference/index.js";

writeFileSync(new URL("../docs/rules.md", import.meta.url), referenceMarkdown(rulesWith(new Map())));
