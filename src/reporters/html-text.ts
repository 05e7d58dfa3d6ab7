/** Safe between tags, and not inside an attribute. Nor does it hold a command for a CI runner. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>]|(?<=##(?:vso)?)\[|:(?=:)/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
