import type { Notice } from "./notice.ts";

const SECTION_LIMIT = 3000;

/** Slack reads `<!channel>` and `<url|text>` in any text. */
function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function plain(text: string): object {
  const fitted = escaped(text).slice(0, SECTION_LIMIT);
  return { type: "plain_text", text: fitted.replace(/&\w*$|\p{Cs}$/u, ""), emoji: false };
}

export function slackMessage({ title, change, facts, toPromote, url }: Notice): object {
  const link = url && { type: "mrkdwn", verbatim: true, text: `<${escaped(url)}|Open the run>` };
  const blocks = [
    { type: "header", text: plain(title) },
    { type: "section", text: plain(change), fields: facts.map(([label, value]) => plain(`${label}: ${value}`)) },
    toPromote.length > 0 && { type: "section", text: plain(["To promote:", ...toPromote].join("\n")) },
    link && { type: "section", text: link },
  ];
  // The top-level text is what a phone's notification shows.
  return { text: escaped(`${title} · ${change}`), mrkdwn: false, unfurl_links: false, blocks: blocks.filter(Boolean) };
}
