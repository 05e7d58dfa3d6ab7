/** Safe between tags, and not inside an attribute. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
