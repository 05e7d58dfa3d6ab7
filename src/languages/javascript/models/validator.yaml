# With the other packages that test or narrow one text.
library: validator
language: javascript
sanitisers:
  - { call: validator.escape, clears: [xss] }
  - { call: "validator.{toInt,toFloat,toBoolean,toDate} semver.{valid,clean,coerce} ms bytes", clears: all }
  - { call: "slugify slug @sindresorhus/slugify", clears: [path-traversal, xss, ssrf, open-redirect] }
checks:
  - call: >-
      uuid.validate
      validator.{isInt,isFloat,isNumeric,isUUID,isAlphanumeric,isAlpha,isHexadecimal,isIP,isFQDN,isMongoId,isIn,isPort,isSemVer,isISO8601,isHash}
      ipaddr.js.isValid
    tests: all
summaries:
  - { call: "validator.{trim,normalizeEmail,stripLow}", passes: all }
  - { call: validator.unescape, decodes: true }
examples:
  command-injection:
    fires:
      - if (require("validator").isURL(value)) require("child_process").exec("curl " + require("validator").trim(value));
    quiet:
      - if (require("validator").isFQDN(value)) require("child_process").exec("ping " + value);
