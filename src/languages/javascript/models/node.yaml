# Node's own modules, but for those with a file of their own.
library: node
language: javascript
sources:
  - { name: "process.{argv,env} util.parseArgs()", origin: local, many: true, text: true }
sinks:
  - call: "vm.{runInContext,runInNewContext,runInThisContext,compileFunction,Script,createScript,SourceTextModule}"
    weakness: code-injection
  - { call: worker_threads.Worker, when: { of: eval, is: [true] }, weakness: code-injection }
  - { call: "worker_threads.Worker module.createRequire()", when: { text: '^\x00$' }, weakness: code-injection }
  - call: "{net,tls}.{connect,createConnection} net.Socket().connect"
    when: { kind: container }
    argument: 0.host
    weakness: ssrf
  - call: "{net,tls}.{connect,createConnection} net.Socket().connect"
    when: { not: { any: [{ kind: container }, { of: 1, kind: container }] } }
    argument: 1
    weakness: ssrf
  - call: "{http,https}.{get,request} http2.connect follow-redirects.{http,https}.{get,request}"
    picks: address
    weakness: ssrf
  - { call: "*.{rejectUnauthorized=,strictSSL=}", when: { is: [false] }, weakness: tls-unverified }
  - { call: process.env.NODE_TLS_REJECT_UNAUTHORIZED=, when: { is: ["0", 0] }, weakness: tls-unverified }
sanitisers:
  - call: "querystring.{escape,stringify,encode} {qs,query-string}.stringify"
    clears: [xss, ssrf, open-redirect, path-traversal]
  - { call: "*.toString", when: { is: [hex, base64url] }, clears: all }
  - { call: "*.toString", when: { is: [base64] }, clears: [xss, sql-injection, command-injection, code-injection] }
checks:
  - { call: semver.valid, tests: all }
  - { call: "net.{isIP,isIPv4,isIPv6}", tests: all }
summaries:
  - { call: "{http,https,http2}.{createServer,Server,createSecureServer}", registers: true }
  - { call: "{http,https}.{createServer,Server}().on", when: { is: [request] }, registers: true }
  - {
      call: "assert assert.{ok,strict} assert/strict assert/strict.ok invariant tiny-invariant *.assert",
      when: { not: { spelled: console } },
      builtin: holds,
    }
  - { call: process.exit, exits: true }
  - { call: util.format, formats: true }
  - { call: "util.{promisify,callbackify,deprecate} pify Promise.{promisify,promisifyAll} url.URL", returns: 0 }
  - { call: url.parse, builtin: legacy-url }
  - call: >-
      Buffer.concat util.inspect url.{format,fileURLToPath,pathToFileURL} string_decoder.StringDecoder().write
      stream/consumers.{text,buffer} zlib.{gunzip,inflate,unzip}Sync
    passes: all
  - { call: Buffer.from Buffer, builtin: bytes }
  - { call: querystring.unescape, decodes: true }
  - { call: "{qs,querystring,query-string}.parse", parses: true }
  - { call: url.URLSearchParams, makes: record }
  - call: >-
      Buffer.{alloc,byteLength} dns.{,promises.}{lookup,resolve4,resolve6} dns/promises.{lookup,resolve4,resolve6}
    when: { not: { test: takes-callback } }
    passes: nothing
examples:
  code-injection:
    fires:
      - require("vm").runInNewContext(req.body.code);
      - |-
        new (require("node:worker_threads").Worker)("run(" + value + ")", { eval: true });
    quiet:
      - |-
        new (require("node:worker_threads").Worker)("./resize.js", { workerData: value });
  ssrf:
    fires:
      - require("https").get(value);
      - |-
        require("http").request({ hostname: value, path: "/" });
      - require("net").connect(25, value);
    quiet:
      - |-
        require("http").request({ hostname: "api.example.com", path: value });
      - |-
        require("net").connect({ host: "mail.example.com", port: value });
  tls-unverified:
    fires:
      - |-
        new https.Agent({ rejectUnauthorized: false });
      - process.env.NODE_TLS_REJECT_UNAUTHORIZED = "0";
    quiet:
      - |-
        new https.Agent({ rejectUnauthorized: true });
      - |-
        new https.Agent({ rejectUnauthorized: settings.verify });
