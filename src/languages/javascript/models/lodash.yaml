# With Underscore. Current versions of set and merge refuse `__proto__`, so an old one is a fault of the dependency.
library: lodash
language: javascript
aliases:
  - { name: "lodash-es _ underscore es-toolkit es-toolkit/compat lodash._", as: lodash }
sanitisers:
  - { call: lodash.escape, clears: [xss] }
  - call: "lodash.{toNumber,toInteger,toSafeInteger,parseInt,clamp,size,round,sum,kebabCase,snakeCase,camelCase}"
    clears: all
summaries:
  - { call: lodash.pick, builtin: picks-keys }
  - { call: lodash.get, builtin: reads-path }
  - call: "lodash.{merge,assign,extend,defaults} extend jquery.extend"
    when: { of: -1, kind: input, not: { of: -1, kind: container } }
    builtin: merges
    fills: 0
  - call: >-
      lodash.{merge,mergeWith,assign,assignIn,extend,defaults,defaultsDeep} deepmerge extend xtend object-assign
      defu.defu jquery.extend
    builtin: merges
  - call: >-
      lodash.{clone,cloneDeep,omit,omitBy,pickBy,compact,uniq,uniqBy,sortBy,orderBy,flatten,take,set,debounce,throttle,memoize,once}
    returns: 0
  - { call: "lodash.{first,head,last,sample}", returns: "0.[]" }
  - call: "lodash.{map,flatMap}"
    when: { of: 1, kind: function }
    calls: { function: 1, with: ["0.[]"], maps: true }
  - { call: "lodash.{each,forEach,forOwn,forIn}", builtin: visits-entries }
  - call: >-
      lodash.{trim,trimStart,trimEnd,toLower,toUpper,toString,capitalize,upperFirst,lowerFirst,truncate,padStart,padEnd,deburr,castArray,values,split,join}
    passes: all
    from: 0
  - { call: lodash.unescape, decodes: true }
  - { call: lodash.includes, as_method: includes }
examples:
  command-injection:
    fires:
      - require("child_process").exec("wc " + _.toLower(value));
      - require("child_process").exec("grep " + require("lodash/escapeRegExp")(value));
      - require("child_process").exec("wc " + _.get(req.body, "files[0].name"));
      - |-
        require("child_process").exec("wc " + _.merge({ file: "a" }, req.body).file);
      - _.each(req.body.files, (file) => require("child_process").exec("wc " + file));
    quiet:
      - require("child_process").exec("wc " + _.kebabCase(value));
      - |-
        require("child_process").exec("wc " + _.get({ a: "one", b: value }, "a"));
