// Follows a page's markup, to say where in it a value lands.

export interface Place {
  /** `string` is a quoted text in a script, and `script` any other part of one. */
  kind: "text" | "attribute" | "unquoted" | "url" | "handler" | "script" | "string";
  /** The quote around the attribute. */
  quote?: string;
}

/** Never changed in place, so a branch can go back to it. */
export interface Markup {
  at: "text" | "comment" | "tag" | "equals" | "value" | "script";
  tag: string;
  attribute: string;
  /** In a value, its quote. In a script, whatever ends the text or comment in hand. */
  closer: string;
  /** The start of the attribute's value so far. */
  value: string;
  /** The script's type says that it does not run. */
  isData: boolean;
}

export const PAGE_START: Markup = { at: "text", tag: "", attribute: "", closer: "", value: "", isData: false };

const HANDLER =
  /^(on[a-z]{3,}$|hx-on|@[a-z]|v-(on|bind|html|if|show)\b|x-(on|bind|data|init|html|text|if|show)\b|ng-(click|init)$)/;
const ADDRESS = /^((a|area) (xlink:)?href|(i?frame|embed|script) src|form action|\w+ formaction|object data)$/;
const SCRIPT_CLOSERS: Record<string, string> = { "//": "\n", "/*": "*/" };
const MAX_VALUE = 24;

/** For each state, what may end it. */
const NEXT = {
  text: /<!--|<\/?[a-z][\w:-]{0,60}/gi,
  comment: /-->/g,
  tag: />|=|[^\s=>/]+/g,
  equals: /\S/g,
  script: /<\/script|\\.|\/\/|\/\*|\*\/|["'`\n]/gi,
};
const VALUE_END: Record<string, RegExp> = { '"': /"/g, "'": /'/g, "": /[\s>]/g };

function inScript(state: Markup, token: string): Partial<Markup> {
  const { closer } = state;
  if (token[0] === "<") return { at: "tag", tag: "", closer: "" };
  // A quote in a pattern opens no text, so one that is still open ends with its line.
  if (closer) return token === closer || (token === "\n" && /["']/.test(closer)) ? { closer: "" } : {};
  return /^["'`]/.test(token) ? { closer: token } : { closer: SCRIPT_CLOSERS[token] ?? "" };
}

const afterTag = ({ tag, isData }: Markup): Partial<Markup> => ({
  at: tag === "script" && !isData ? "script" : "text",
  closer: "",
});

function step(state: Markup, token: string): Partial<Markup> {
  switch (state.at) {
    case "text":
      return token === "<!--" ? { at: "comment" } : { at: "tag", tag: token.slice(1).toLowerCase(), isData: false };
    case "comment":
      return { at: "text" };
    case "script":
      return inScript(state, token);
    case "tag":
      if (token === ">") return afterTag(state);
      return token === "=" ? { at: "equals", value: "" } : { attribute: token.toLowerCase() };
    case "equals":
      if (token === ">") return afterTag(state);
      return /["']/.test(token) ? { at: "value", closer: token } : { at: "value", closer: "", value: token };
    case "value": {
      const isData = state.isData || (state.attribute === "type" && !/script|module|^$/i.test(state.value));
      return { isData, ...(token === ">" ? afterTag({ ...state, isData }) : { at: "tag", closer: "" }) };
    }
  }
}

export function after(start: Markup, text: string): Markup {
  let [state, position] = [start, 0];
  for (;;) {
    const pattern = state.at === "value" ? (VALUE_END[state.closer] as RegExp) : NEXT[state.at];
    pattern.lastIndex = position;
    const found = pattern.exec(text);
    if (state.at === "value")
      state = { ...state, value: (state.value + text.slice(position, found?.index)).trimStart().slice(0, MAX_VALUE) };
    if (!found) return state;
    state = { ...state, ...step(state, found[0]) };
    position = found.index + found[0].length;
  }
}

export function placeOfAttribute(tag: string, attribute: string, start = "", quote = '"'): Place {
  if (HANDLER.test(attribute) || attribute === "srcdoc" || /^javascript:/i.test(start))
    return { kind: "handler", quote };
  if (!quote) return { kind: "unquoted" };
  return { kind: !start && ADDRESS.test(`${tag} ${attribute}`) ? "url" : "attribute", quote };
}

export function placeAt({ at, tag, attribute, value, closer }: Markup): Place {
  if (at === "value" || at === "equals") return placeOfAttribute(tag, attribute, value, closer);
  if (at === "script") return { kind: closer && closer !== "`" ? "string" : "script" };
  return { kind: at === "tag" ? "unquoted" : "text" };
}
