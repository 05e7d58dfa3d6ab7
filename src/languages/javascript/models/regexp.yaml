# A `redos` sink lists the pattern, and then the text that is matched against it.
library: regexp
language: javascript
aliases:
  - { name: "{window,globalThis,global}.RegExp", as: RegExp }
sinks:
  - { call: "*.{test,exec}", argument: [receiver, 0], weakness: redos }
  - { call: "*.{match,matchAll,search,replace,replaceAll,split}", argument: [0, receiver], weakness: redos }
  - { call: "lodash.{replace,split,words} validator.matches", argument: [1, 0], weakness: redos }
  - { call: RegExp xregexp, weakness: regex-injection }
  - { call: record.$regex=, when: { not: { matches: '^RegExp\(\)$' } }, weakness: regex-injection }
sanitisers:
  - call: >-
      RegExp.escape xregexp.escape lodash.{escapeRegExp,escaperegexp} escape-string-regexp escape-regexp regexp.escape
      escape-regex regex-escape regexp-quote quotemeta @hapi/hoek.escapeRegex hoek.escapeRegex
    clears: [regex-injection]
examples:
  redos:
    fires:
      - if (!/^(\w+\s?)*$/.test(value)) return;
      - value.split(/ *, */);
      - value.replace(/^\s+|\s+$/g, "");
      - value.match("^(a|aa)+$");
      - new RegExp("^(" + /[a-z]+/.source + ",?)*$", "i").exec(value);
      - 'for (const rule of [{ pattern: /^a$/ }, { pattern: /^(\d+)*x/ }]) rule.pattern.test(value);'
      - for (let at = 0; at < value.length; at++) /\s+$/.test(value);
    quiet:
      - /^\w+(\s\w+)*$/.test(value);
      - /(a+)+/.test(value);
      - value.split("(a+)+$");
      - /^(a+)+$/.test("aaa");
      - /\s+$/.test(process.title);
      - |-
        if (typeof value !== "string" || value.length > 200) return;
        /^\d*\.?\d+$/.test(value);
      - /\s+$/.test(value.slice(0, 100));
  regex-injection:
    fires:
      - new RegExp("^" + value, "i");
      - "const filter = { name: { $regex: value } };"
      - new RegExp(value.replace(/\./g, "\\."));
    quiet:
      - new RegExp(require("lodash").escapeRegExp(value));
      - new RegExp(value.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
      - new RegExp(value.replace(/\W/g, "\\$&"));
      - if (/^\w+$/.test(value)) new RegExp(value);
      - router.match(value);
