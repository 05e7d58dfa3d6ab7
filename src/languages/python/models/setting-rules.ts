import {
  argumentIs,
  argumentMatches,
  hashesSecret,
  namesLoginCookie,
  namesWeakHash,
  option,
  optionIs,
} from "../../../analysis/conditions.ts";
import type { CallSite, Rule } from "../../../analysis/engine/model.ts";
import { shapeOf } from "../../../analysis/engine/values.ts";

function skipsSignature(site: CallSite): boolean {
  if (option(site, "options")?.fields?.get("verify_signature")?.constant === false || optionIs("verify", false)(site))
    return true;
  return option(site, "algorithms")?.items?.some((algorithm) => /^none$/i.test(shapeOf(algorithm))) ?? false;
}

function isExposedCookie(site: CallSite): boolean {
  if (optionIs("secure", false)(site)) return true;
  return (
    namesLoginCookie(site.args[0] ?? option(site, "key")) &&
    !option(site, "**") &&
    (!option(site, "secure") || optionIs("httponly", false)(site))
  );
}

export const SETTING_RULES: Rule[] = [
  {
    weakness: "weak-hash",
    fix: "Hash passwords with hashlib.scrypt, bcrypt or argon2, and anything else with SHA-256. If this is no security use, pass usedforsecurity=False.",
    sinks: [
      { call: "hashlib.{md5,sha1}", when: (site) => hashesSecret(site) && !optionIs("usedforsecurity", false)(site) },
      { call: "hashlib.new", when: (site) => namesWeakHash(site) && hashesSecret(site) },
      {
        call: "hashlib.*().update",
        when: (site) =>
          hashesSecret(site) && site.receiver?.taints?.some(({ id }) => id.startsWith("hashlib.")) === true,
      },
    ],
    fires: [
      `import hashlib\nhashlib.md5(password.encode()).hexdigest()`,
      `import hashlib\nuser.reset_token = hashlib.sha1(value.encode()).hexdigest()`,
    ],
    quiet: [
      `import hashlib\netag = hashlib.md5(value.encode()).hexdigest()`,
      `import hashlib\nhashlib.sha256(password.encode())`,
      `import hashlib\ntoken = hashlib.md5(b"a", usedforsecurity=False).hexdigest()`,
    ],
  },
  {
    weakness: "weak-random",
    fix: "Use the secrets module: secrets.token_urlsafe(32), or secrets.randbelow(n).",
    sinks: [],
    fires: [
      `import random\nreset_token = "".join(random.choice(LETTERS) for _ in range(20))`,
      `import random\nsession["otp"] = str(random.randint(0, 999999))`,
    ],
    quiet: [
      `import random\ndelay = random.random()`,
      `import random\ntoken = random.SystemRandom().getrandbits(128)`,
      `import secrets\ntoken = secrets.token_hex(16)`,
    ],
  },
  {
    weakness: "tls-unverified",
    fix: 'Leave verification on. For a private authority, pass its bundle: verify="/path/to/ca.pem".',
    sinks: [
      {
        call: "{requests,httpx}.{get,post,put,patch,delete,head,options,request,Client,AsyncClient}",
        when: optionIs("verify", false),
      },
      { call: "requests.verify=", when: argumentIs(0, false) },
      {
        call: "aiohttp.TCPConnector requests.{get,post}",
        when: (site) => optionIs("ssl", false)(site) || optionIs("verify_ssl", false)(site),
      },
      {
        call: "ssl._create_unverified_context ssl._create_default_https_context=",
        when: (site) => site.args.length === 0 || argumentMatches(0, /unverified/)(site),
      },
      { call: "*.verify_mode=", when: argumentMatches(0, /CERT_NONE$/) },
    ],
    fires: [
      `import requests\nrequests.get(URL, verify=False)`,
      `import requests\nclient = requests.Session()\nclient.verify = False`,
      `import ssl\nssl._create_unverified_context()`,
    ],
    quiet: [
      `import requests\nrequests.get(URL, verify=ca_path)`,
      `form.save(verify=False)`,
      `# requests.get(URL, verify=False)`,
    ],
  },
  {
    weakness: "jwt-unverified",
    fix: 'Verify the signature with a fixed algorithm: jwt.decode(token, key, algorithms=["RS256"]).',
    sinks: [{ call: "{jwt,jose.jwt}.decode", when: skipsSignature }],
    fires: [
      `import jwt\njwt.decode(value, options={"verify_signature": False})`,
      `import jwt\njwt.decode(value, KEY, algorithms=["HS256", "none"])`,
    ],
    quiet: [
      `import jwt\njwt.decode(value, KEY, algorithms=["HS256"])`,
      `import jwt\njwt.decode(value, KEY, algorithms=["HS256"], options={"verify_aud": False})`,
    ],
  },
  {
    weakness: "insecure-cookie",
    fix: "Set the cookie with secure=True and httponly=True.",
    sinks: [
      { call: "*.{set_cookie,set_signed_cookie}", when: isExposedCookie },
      {
        call: "*.config.{SESSION_COOKIE_SECURE=,SESSION_COOKIE_HTTPONLY=} module.SESSION_COOKIE_HTTPONLY=",
        when: argumentIs(0, false),
      },
    ],
    fires: [`response.set_cookie("cart", "1", secure=False)`, `response.set_cookie("session_id", new_id())`],
    quiet: [
      `response.set_cookie("session_id", new_id(), secure=True, httponly=True)`,
      `response.set_cookie("theme", "dark")`,
    ],
  },
];
