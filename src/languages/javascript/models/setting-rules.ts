import {
  argumentIs,
  hashesSecret,
  mentions,
  namesLoginCookie,
  option,
  optionIs,
} from "../../../analysis/conditions.ts";
import type { CallSite, Rule } from "../../../analysis/engine/model.ts";
import { shapeOf } from "../../../analysis/engine/values.ts";
import type { FunctionIr } from "../../../analysis/ir.ts";

function isExposedCookie(site: CallSite): boolean {
  if (optionIs("secure", false)(site)) return true;
  const [name, , options] = site.name.startsWith("hono") ? site.args.slice(1) : site.args;
  const isKnown = site.args.length > 1 && (!options || options.fields !== undefined);
  return (
    namesLoginCookie(name) &&
    isKnown &&
    (!option(site, "secure") || !option(site, "httpOnly") || optionIs("httpOnly", false)(site))
  );
}

/** Reading a token to find its key, or after verifying it, is no fault. */
function trustsUnverified(site: CallSite, within?: FunctionIr): boolean {
  const verifies = mentions(within, /verify/i);
  return site.args[0]?.taints !== undefined && !option(site, "complete") && !verifies;
}

export const SETTING_RULES: Rule[] = [
  {
    weakness: "weak-hash",
    fix: "Hash passwords with crypto.scrypt, bcrypt or argon2, and anything else with SHA-256.",
    sinks: [
      { call: "crypto.createHash().update", when: (site) => hashesSecret(site) && site.receiver?.taints !== undefined },
      { call: "{md5,sha1} crypto-js.{MD5,SHA1}", when: hashesSecret },
    ],
    fires: [`require("crypto").createHash("md5").update(req.body.password).digest("hex");`],
    quiet: [
      `const etag = require("crypto").createHash("md5").update(value).digest("hex");`,
      `require("crypto").createHash("sha256").update(password);`,
    ],
  },
  {
    weakness: "weak-random",
    fix: "Use crypto.randomBytes(32), crypto.randomUUID() or crypto.randomInt(n).",
    sinks: [],
    fires: [
      "const resetToken = Math.random().toString(36).slice(2);",
      "user.otp = Math.floor(100000 + Math.random() * 900000);",
    ],
    quiet: ["const delay = Math.random() * 100;", "const token = crypto.randomUUID();"],
  },
  {
    weakness: "tls-unverified",
    fix: "Leave verification on. For a private authority, pass its certificate as ca, or set NODE_EXTRA_CA_CERTS.",
    sinks: [
      { call: "*.{rejectUnauthorized=,strictSSL=}", when: argumentIs(0, false) },
      { call: "process.env.NODE_TLS_REJECT_UNAUTHORIZED=", when: argumentIs(0, "0", 0) },
    ],
    fires: ["new https.Agent({ rejectUnauthorized: false });", `process.env.NODE_TLS_REJECT_UNAUTHORIZED = "0";`],
    quiet: [
      "new https.Agent({ rejectUnauthorized: true });",
      "new https.Agent({ rejectUnauthorized: settings.verify });",
    ],
  },
  {
    weakness: "jwt-unverified",
    fix: 'Verify the signature with a fixed algorithm: jwt.verify(token, key, { algorithms: ["RS256"] }).',
    sinks: [
      {
        call: "jsonwebtoken.verify",
        when: (site) => option(site, "algorithms")?.items?.some((algorithm) => shapeOf(algorithm) === "none") ?? false,
      },
      { call: "jsonwebtoken.decode jose.decodeJwt hono/jwt.decode", when: trustsUnverified },
      { call: "jwt-simple.decode", when: argumentIs(2, true) },
    ],
    fires: [
      `require("jsonwebtoken").verify(value, KEY, { algorithms: ["none"] });`,
      `req.user = require("jsonwebtoken").decode(req.headers.authorization);`,
    ],
    quiet: [
      `require("jsonwebtoken").verify(value, KEY, { algorithms: ["HS256"] });`,
      `const jwt = require("jsonwebtoken");\njwt.verify(value, KEY);\njwt.decode(value);`,
      `const { header } = require("jsonwebtoken").decode(value, { complete: true });`,
    ],
  },
  {
    weakness: "insecure-cookie",
    fix: "Set the cookie with { secure: true, httpOnly: true }.",
    sinks: [
      { call: "response.cookie reply.{setCookie,cookie} hono/cookie.setCookie", when: isExposedCookie },
      {
        call: "express-session",
        when: (site) =>
          ["secure", "httpOnly"].some((name) => option(site, "cookie")?.fields?.get(name)?.constant === false),
      },
    ],
    fires: [`res.cookie("session", newId());`, `res.cookie("cart", "1", { secure: false });`],
    quiet: [
      `res.cookie("session", newId(), { secure: true, httpOnly: true });`,
      `res.cookie("theme", "dark");`,
      `res.cookie("session", newId(), cookieOptions());`,
    ],
  },
];
