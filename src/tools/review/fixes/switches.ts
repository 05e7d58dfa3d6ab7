import { lastSegment } from "../../../analysis/ir.ts";
import { callsAt } from "./calls.ts";
import { type Fixer, replacing, shown } from "./fix.ts";

const CHECKS_WHEN_TRUE = /^(verify|verify_ssl|validate_cert|rejectUnauthorized|strictSSL)$/;
const CHECKS_WHEN_FALSE = /^InsecureSkip(Verify|TLS)$/;
const OPPOSITES: Record<string, string> = { False: "True", false: "true", true: "false" };

/** A keyword, a key or a property that turns the check of certificates off. */
export const fixTls: Fixer = ({ places }) => {
  const settings = places.flatMap(({ node }) => {
    const [key, value] = /^(keyword_argument|pair|keyed_element|assignment(_expression|_statement)?)$/.test(node.type)
      ? node.children
      : [];
    const name = lastSegment(key?.text.replace(/["']/g, "") ?? "");
    const isOff =
      value?.text === "true"
        ? CHECKS_WHEN_FALSE.test(name)
        : /^[Ff]alse$/.test(value?.text ?? "") && CHECKS_WHEN_TRUE.test(name);
    return value && isOff ? { name, value, on: OPPOSITES[value.text] ?? "" } : [];
  });
  const [first] = settings;
  if (!first) return undefined;
  return {
    advice: `Set ${shown(first.name)} to ${shown(first.on)}. If the server's certificate comes from a private authority, trust that authority.`,
    edits: settings.map(({ value, on }) => replacing(value, on)),
  };
};

export const fixYaml: Fixer = (site) => {
  const [call, other] = callsAt(site).filter(({ callee }) => /^yaml\.(unsafe_|full_)?load(_all)?$/.test(callee));
  const [data, loader, more] = call?.args ?? [];
  if (site.language !== "python" || !call || !data || other || more) return undefined;
  // A loader of the project's own, or tags of its own, would be lost.
  const isStock = !loader || /^(Loader ?= ?)?(yaml\.)?C?(Unsafe|Full)?Loader$/.test(loader.text);
  if (!isStock || /add_(multi_)?constructor|YAMLObject|!!python|ruamel/.test(site.text)) return undefined;
  const name = call.method.endsWith("_all") ? "safe_load_all" : "safe_load";
  return {
    advice: `Read ${shown(data.text)} with \`yaml.${name}\`, which builds only plain data.`,
    edits: [replacing(call.name, name), ...(loader ? [{ start: data.end, end: loader.end, text: "" }] : [])],
  };
};
