# Lookups, and clients that test the address which they connect to.
library: addresses
language: javascript
summaries:
  - call: "{dns,dns.promises,dns/promises,dns*.Resolver()}.{lookup,resolve,resolve4,resolve6}"
    builtin: looks-up-host
  - call: >-
      *.{lookup,dnsLookup,connect,agent,httpAgent,httpsAgent,dispatcher,http,https}= {http,https,undici}.Agent
      {axios,ky}.create got.extend
    when: { test: takes-guard }
    marks: guarded
  - call: "ssrf-req-filter request-filtering-agent.{useAgent,RequestFilteringHttpAgent,RequestFilteringHttpsAgent}"
    marks: guarded
examples:
  ssrf:
    fires:
      - 'fetch(value, { agent: new (require("https").Agent)({ keepAlive: true }) });'
    quiet:
      - 'fetch(value, { agent: require("request-filtering-agent").useAgent(value) });'
