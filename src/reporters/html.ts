import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { packagePath } from "../config/package.ts";
import type { RunDocument } from "../contracts/decision/run-document.ts";
import { unreviewedNotice } from "../contracts/review/unreviewed.ts";
import { escapeHtml } from "./html-text.ts";
import { jsonForLog } from "./log-commands.ts";

const asset = (name: string): string => readFileSync(packagePath(`dist/dashboard/assets/${name}`), "utf8");
const digest = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** The dashboard's run page as one file. Its policy lets only its own script run, and allows no request. */
export function renderHtml(document: RunDocument): string {
  const script = asset("app.js").replace(/<(?=\/script|!--)/gi, "\\x3c");
  const style = asset("app.css");
  const policy = [
    "default-src 'none'",
    `script-src ${digest(script)}`,
    `style-src ${digest(style)}`,
    "font-src data:",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const { decision, risk_score, event } = document;
  const verdict = [
    decision?.decision ?? document.state,
    risk_score && `risk ${risk_score.score}`,
    unreviewedNotice(document),
  ].filter(Boolean);
  const summary = `Sentinel: ${verdict.join(", ")}`;
  const advice = [summary, ...(decision?.to_promote ?? []), "Allow scripts, or download this file, to read the rest."];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(`${summary} · ${event.change.title || event.repo.name}`)}</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(asset("icon.svg"))}">
<style>${style}</style>
</head>
<body>
<div id="root">${advice.map((line) => `<p>${escapeHtml(line)}</p>`).join("")}</div>
<script type="application/json" id="run-document">${jsonForLog(document, 0).replaceAll("<", "\\u003c")}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}
