const SUBDOMAINS = /^(https?:\/\/)\*\./i;
/** Servers disagree on whether these divide a path, so a path that holds one could lead anywhere. */
const AMBIGUOUS = /%2f|%5c|%25|;/i;

function plainUrl(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

function prefixOf(pattern: string): URL | undefined {
  const named = pattern.trim().replace(SUBDOMAINS, "$1");
  return /[*?#]/.test(named) ? undefined : plainUrl(named);
}

export function isEndpointPattern(pattern: string): boolean {
  return prefixOf(pattern) !== undefined;
}

function covers(pattern: string, url: URL): boolean {
  const prefix = prefixOf(pattern);
  if (prefix?.protocol !== url.protocol || prefix.port !== url.port) return false;
  const isHost = SUBDOMAINS.test(pattern.trim())
    ? url.hostname.endsWith(`.${prefix.hostname}`)
    : url.hostname === prefix.hostname;
  const folder = prefix.pathname.replace(/\/?$/, "/");
  return isHost && `${url.pathname}/`.startsWith(folder) && (folder === "/" || !AMBIGUOUS.test(url.pathname));
}

/** Whether `endpoint` lies at or below one of the operator's prefixes. */
export function isAllowed(patterns: string[], endpoint: string): boolean {
  const url = plainUrl(endpoint);
  return url !== undefined && patterns.some((pattern) => covers(pattern, url));
}
