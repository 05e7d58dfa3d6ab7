library: serialisers
language: javascript
sinks:
  - call: "{node-serialize,serialize-to-js}.{unserialize,deserialize} funcster.deepDeserialize cryo.parse"
    weakness: unsafe-deserialization
sanitisers:
  - { call: "serialize-javascript htmlescape devalue.{uneval,stringify}", clears: [xss, code-injection] }
summaries:
  - call: >-
      {json5,yaml,superjson,hjson,toml,ini}.parse js-yaml.{load,safeLoad} destr destr.destr secure-json-parse.parse
    parses: true
  - { call: "{json5,yaml}.stringify js-yaml.dump fast-safe-stringify json-stringify-safe", passes: all }
examples:
  unsafe-deserialization:
    fires:
      - require("node-serialize").unserialize(Buffer.from(req.cookies.profile, "base64").toString());
    quiet:
      - JSON.parse(req.cookies.profile);
  xss:
    quiet:
      - res.send(`<script>window.state = ${require("serialize-javascript")({ value })}</script>`);
