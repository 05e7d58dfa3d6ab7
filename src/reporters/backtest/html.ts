import type { Backtest } from "../../contracts/proof/backtest.ts";
import { escapeHtml } from "../html-text.ts";
import { gainPlot, scorePlot } from "./plots.ts";
import { headline, type Section, sectionsOf } from "./sections.ts";

const MOST_ROWS = 100;
const STYLE = `
:root { color-scheme: light dark; --line: #8884; --soft: #656d76; --blue: #0969da; --amber: #b26a00; --red: #cf222e }
@media (prefers-color-scheme: dark) { :root { --soft: #9da7b3; --blue: #58a6ff; --amber: #e3b341; --red: #ff7b72 } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem; overflow-wrap: anywhere } h2 { font-size: 1.1rem; margin: 2rem 0 .5rem }
p, th { color: var(--soft) } .scroll { overflow-x: auto } table { border-collapse: collapse }
th, td { text-align: left; padding: .3rem 1.25rem .3rem 0; border-bottom: 1px solid var(--line) }
th, td:not(:last-child) { white-space: nowrap } td { font-variant-numeric: tabular-nums; vertical-align: top }
.plots { display: flex; flex-wrap: wrap; gap: 1.5rem; margin-top: 2rem } figure { flex: 1 1 20rem; margin: 0 }
figcaption { font-weight: 600 } figure span { margin-right: 1rem } i { font-style: normal }
svg text { font-size: 12px; fill: var(--soft) } .grid { stroke: var(--line) }
polyline { fill: none; stroke: currentColor; stroke-width: 2 } polyline.chance { stroke-dasharray: 4 }
circle { fill: currentColor; opacity: .75 } circle.good { opacity: .4 }
.score { color: var(--blue) } .lines_changed { color: var(--amber) } .chance, .good { color: var(--soft) }
.bad { color: var(--red) }`;

function sectionHtml({ title, table = [], prose = [] }: Section): string {
  const rows = table.map((cells, index) => {
    const tag = index === 0 ? "th" : "td";
    return `<tr>${cells.map((cell) => `<${tag}>${escapeHtml(cell)}</${tag}>`).join("")}</tr>`;
  });
  return [
    `<h2>${escapeHtml(title)}</h2>`,
    ...(rows.length > 0 ? [`<div class="scroll" tabindex="0"><table>${rows.join("\n")}</table></div>`] : []),
    ...prose.map((text) => `<p>${escapeHtml(text)}</p>`),
  ].join("\n");
}

/** One file, with no script and no request. */
export function renderBacktestHtml(report: Backtest): string {
  const title = escapeHtml(`Backtest of ${headline(report)}`);
  const [verdicts, ...rest] = sectionsOf(report, MOST_ROWS).map(sectionHtml);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
<h1>${title}</h1>
${verdicts}
<div class="plots">${gainPlot(report)}${scorePlot(report)}</div>
${rest.join("\n")}
</main>
</body>
</html>
`;
}
