import type { Notice } from "./notice.ts";

/** A TextBlock or a FactSet is read as Markdown; a TextRun is not. */
const run = (text: string, style?: object): object => ({ type: "TextRun", text, ...style });
const line = (...inlines: object[]): object => ({ type: "RichTextBlock", spacing: "Small", inlines });
const BOLD = { weight: "Bolder" };

export function teamsMessage({ title, change, facts, toPromote, url }: Notice): object {
  const content = {
    type: "AdaptiveCard",
    version: "1.4",
    body: [
      line(run(title, { ...BOLD, size: "Large" })),
      line(run(change)),
      ...facts.map(([label, value]) => line(run(`${label}: `, BOLD), run(value))),
      ...(toPromote.length > 0 ? [line(run("To promote", BOLD))] : []),
      ...toPromote.map((step) => line(run(step))),
    ],
    actions: url ? [{ type: "Action.OpenUrl", title: "Open the run", url }] : [],
  };
  return { type: "message", attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", content }] };
}
