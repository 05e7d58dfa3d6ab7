// What a value's name suggests. This decides only whether a value with no traced source is worth a remark, and how much
// to believe of a field in a reply.

const words = (list: string): RegExp => new RegExp(`(^|_)(${list.replaceAll(" ", "|")})s?\\d{0,3}$`);

const NUMBER = words(
  "[ijknxy] id pk uuid guid idx index count cnt total sum num number nr len length size width height top left right bottom offset position pos page percent percentage pct progress score rank price amount quantity qty year month day hour minute second duration timestamp at port level depth step max min colspan rowspan",
);
const MARKUP = words("html markup template tpl tmpl icon svg rendered css style script row cell button btn attr");
const CHOSEN_BY_CODE = words(
  "url uri href src link path date time type kind status state mode color colour class classname class_name classe cls prefix suffix version key token nonce slug code hash tag tagname tag_name lang locale dir align target unit action checked selected disabled active hidden",
);
const FREE_TEXT = words(
  "name username nickname filename title subject description desc summary message msg text comment note bio body content caption email author query term keyword error reason user owner login label about review answer question quote excerpt snippet headline signature address city company value input search greeting post entry detail info",
);
const TRANSLATED = /(^|[.$])(i18n|l10n|lang|language|locale|translations?|strings|labels|texts|messages)\./i;

/** `data.displayName` is `display_name`. */
function lastWords(spelled: string): string {
  const last = spelled.split(".").findLast((part) => /^[$_]{0,2}[a-z][\w$-]*$/i.test(part)) ?? "";
  return last
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replaceAll("-", "_")
    .toLowerCase();
}

export const namesNumber = (spelled: string): boolean => NUMBER.test(lastWords(spelled));
export const namesMarkup = (spelled: string): boolean => MARKUP.test(lastWords(spelled));
const namesCodesChoice = (spelled: string): boolean => CHOSEN_BY_CODE.test(lastWords(spelled));
export const namesConstant = (spelled: string): boolean =>
  /(^|[.$])[A-Z][A-Z\d_]{2,80}(\.|$)/.test(spelled) || TRANSLATED.test(spelled);
export const namesEscape = (spelled: string): boolean =>
  /escap|\besc\b|esc[A-Z_]|sanit|purif|encod|entit(ies|y)|specialchars|(^|[^n])safe|clean|strip|xss/i.test(spelled);

/** Nothing in its name speaks against text that a stranger wrote. */
export const mayNameText = (spelled: string): boolean =>
  ![namesNumber, namesMarkup, namesCodesChoice, namesConstant, namesEscape].some((test) => test(spelled));
export const namesFreeText = (spelled: string): boolean => mayNameText(spelled) && FREE_TEXT.test(lastWords(spelled));
