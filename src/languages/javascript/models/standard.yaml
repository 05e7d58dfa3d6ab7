# The language's own globals. A record's entry is the call `record.key=`, and a write to an item is `object.[]=`.
library: standard
language: javascript
aliases:
  - { name: "{window,globalThis,global,self}.eval", as: eval }
  - { name: "{window,globalThis,global}.Function", as: Function }
  - { name: "{bluebird,es6-promise.Promise}", as: Promise }
sinks:
  - { call: eval, weakness: code-injection, untraced: any }
  - { call: require import, when: { text: '^\x00$' }, weakness: code-injection }
  - { call: Function AsyncFunction, argument: all, weakness: code-injection }
  - { call: "{,window.}{setTimeout,setInterval}", when: { text: '\(' }, weakness: code-injection }
  - { call: "*.[]=", picks: written-object, weakness: prototype-pollution }
  - { call: Object.assign, when: { of: -1, kind: input }, weakness: prototype-pollution, picks: filled-object }
  - {
      call: Object.defineProperty Reflect.set,
      when: { of: 1, kind: input },
      weakness: prototype-pollution,
      picks: filled-object,
    }
  - { call: "fs.{stat,lstat,exists,access}{,Sync} fs.pathExists", weakness: file-lookup }
sanitisers:
  - call: >-
      {parseInt,parseFloat,Boolean,BigInt,Date} Number.{parseInt,parseFloat} Date.{parse,UTC}
      Math.{floor,ceil,round,trunc,abs,min,max,pow,sqrt,log,log2,log10,sign}
    clears: all
  - { call: encodeURIComponent, clears: [xss, ssrf, open-redirect, path-traversal] }
  - { call: js-string-escape jsesc serialize-javascript, clears: [code-injection] }
  - { call: encodeURI escape, clears: [xss] }
summaries:
  - { call: Number, builtin: number }
  - { call: "Number.{isInteger,isSafeInteger,isFinite} isFinite", builtin: is-number }
  - { call: isNaN Number.isNaN, builtin: is-not-number }
  - { call: Intl.DateTimeFormat, builtin: needs-time-zone }
  - { call: String, joins: "" }
  - { call: JSON.stringify, builtin: to-json }
  - { call: btoa, passes: all }
  - { call: "TextDecoder().decode TextEncoder().encode", passes: all }
  - { call: Object.fromEntries, builtin: from-entries }
  - { call: "{decodeURIComponent,decodeURI,unescape,atob}", decodes: true }
  - { call: JSON.parse, parses: true, builtin: from-json }
  - { call: "URL URL.parse Promise.resolve Object.{freeze,seal} structuredClone", returns: 0 }
  - { call: Promise.all, returns: 0 }
  - { call: "Promise.{race,any}", returns: "0.[]" }
  - { call: Promise.allSettled, builtin: settled }
  - { call: Array.from, when: { arguments: 2 }, calls: { function: 1, with: ["0.[]"], maps: true } }
  - { call: "{Set,Array.from}", makes: list }
  - { call: Array.of, makes: items }
  - { call: "{Map,URLSearchParams}", makes: record }
  - { call: RegExp, makes: regex }
  - { call: Math.random, produces: random }
  - { call: Object.create, when: { test: has-no-prototype }, marks: bare }
  - call: >-
      console.{log,info,warn,error,debug,trace} Symbol Promise.reject Array.isArray Object.{getPrototypeOf,is}
      Object.prototype.toString.call Intl.*.format
    passes: nothing
  - { call: Promise, makes: promise }
  - { call: "*.slice.call", makes: list }
  - { call: "*.hasOwnProperty.call", as_method: hasOwnProperty }
  - { call: Object.assign, when: { of: -1, kind: input, not: { of: -1, kind: container } }, builtin: merges, fills: 0 }
  - { call: Object.assign util._extend, as_method: "%merge" }
  - { call: Object.defineProperty, as_method: "%define" }
  - { call: sprintf-js.sprintf sprintf, formats: true }
  - { call: "Object.{keys,getOwnPropertyNames} Reflect.ownKeys lodash.{keys,keysIn} object-keys", as_method: keys }
  - { call: "Object.entries lodash.{entries,toPairs,pairs}", as_method: entries }
  - { call: Object.values, builtin: values }
fixes:
  sql-injection: >-
    Keep the query constant and pass the value as a parameter: db.query("... WHERE name = $1", [name]). Pick a column
    or table name from a fixed list.
  command-injection: 'Run a fixed program with a list of arguments and no shell: execFile("ping", ["--", host]).'
  argument-injection: 'Put "--" before the value, as in execFile("git", ["clone", "--", url]), or refuse a leading dash.'
  code-injection: Do not run input. Parse it with JSON.parse() or Number(), or look the action up in a fixed table.
  template-injection: 'Keep the template constant and pass the value as data: ejs.render("Hello <%= name %>", { name }).'
  unsafe-deserialization: Read untrusted data with JSON.parse().
  nosql-injection: "Make the value text first, as in { name: String(name) }, or compare with { $eq: name }."
  ldap-injection: Build the filter from objects, such as new EqualityFilter({ attribute, value }), which escape the value.
  xpath-injection: 'Use an XPath variable: xpath.parse("//user[@name=$name]").select({ node, variables: { name } }).'
  xxe: "Drop noent: true, so that entities are not loaded."
  prototype-pollution: Refuse the keys "__proto__" and "constructor", or keep the data in a Map or an Object.create(null).
  path-traversal: >-
    Keep only path.basename(name), or resolve the path and check that it starts with the folder and a separator. With
    Express, pass sendFile a root.
  file-lookup: Keep only path.basename(name), or check that the resolved path is inside the folder before you look it up.
  ssrf: Fix the scheme and host in code, or check new URL(url).hostname against a list of allowed hosts.
  xss: Escape the value (escape-html), render it through a template that does, or send JSON. In a page, set textContent.
  open-redirect: Redirect to a fixed path, or check new URL(target, origin).origin against your own origin first.
  redos: A linear engine, such as the re2 package, mends it, as does a short limit on the length of the text.
  regex-injection: Escape the value with RegExp.escape() or escape-string-regexp, or search with includes().
  weak-hash: Hash passwords with crypto.scrypt, bcrypt or argon2, and anything else with SHA-256.
  weak-random: Use crypto.randomBytes(32), crypto.randomUUID() or crypto.randomInt(n).
  weak-cipher: Use crypto.createCipheriv("aes-256-gcm", key, iv), with a new random iv for each message.
  tls-unverified: Leave verification on. For a private authority, pass its certificate as ca, or set NODE_EXTRA_CA_CERTS.
  jwt-unverified: 'Verify the signature with a fixed algorithm: jwt.verify(token, key, { algorithms: ["RS256"] }).'
  insecure-cookie: "Set the cookie with { secure: true, httpOnly: true }."
examples:
  code-injection:
    fires:
      - eval(value);
      - new Function("a", "return " + value);
      - setTimeout("show(" + value + ")", 10);
      - |-
        const [code] = await Promise.all([value, load()]);
        eval(code);
      - eval(await Promise.race([value, timeout()]));
      - |-
        const [first] = await Promise.allSettled([value]);
        eval(first.value);
    quiet:
      - JSON.parse(value);
      - eval("1 + 1");
      - redis.eval(SCRIPT, 1, value);
      - const note = "eval(value)"; // eval(value)
      - |-
        const [, code] = await Promise.all([value, "1 + 1"]);
        eval(code);
  prototype-pollution:
    fires:
      - settings[req.body.section][req.body.key] = req.body.value;
      - |-
        function merge(to, from) {
          for (const key in from) {
            if (typeof from[key] === 'object') merge(to[key], from[key]);
            else to[key] = from[key];
          }
        }
        merge({}, req.body);
    quiet:
      - counts[value] = 1;
      - |-
        if (value === '__proto__') return;
        settings[value][req.body.key] = 1;
      - |-
        const all = Object.create(null);
        all[value][req.body.key] = 1;
      - |-
        const current = req.body.all ? req.body.notes : saved[value];
        for (const key in current) current[key] = current[key].trim();
  file-lookup:
    fires:
      - require("fs").existsSync("/srv/" + value);
    quiet:
      - require("fs").existsSync("/srv/" + require("path").basename(value));
  weak-random:
    fires:
      - const resetToken = Math.random().toString(36).slice(2);
      - user.otp = Math.floor(100000 + Math.random() * 900000);
    quiet:
      - const delay = Math.random() * 100;
      - const token = crypto.randomUUID();
