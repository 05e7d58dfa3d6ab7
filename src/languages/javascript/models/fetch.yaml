# The Fetch API, as browsers, Node and edge runtimes have it.
library: fetch
language: javascript
aliases:
  - name: >-
      node-fetch cross-fetch cross-fetch.fetch isomorphic-fetch isomorphic-unfetch make-fetch-happen undici.fetch
      {window,globalThis,global}.fetch
    as: fetch
sources:
  - { name: request.json(), many: true, structured: true }
  - { name: "request.{formData,text}()", many: true }
  - { name: request.url.searchParams, many: true, text: true }
sinks:
  - { call: "fetch undici.{request,stream,Client,Pool}", picks: address, weakness: ssrf }
  - { call: Response, when: { of: headers.Content-Type|headers.content-type, text: html }, as: page, weakness: xss }
  - { call: Response.redirect, weakness: open-redirect }
summaries:
  - { call: Request, returns: 0 }
  - { call: Response.json, passes: nothing }
examples:
  ssrf:
    fires:
      - await fetch(value);
      - |-
        await require("node-fetch")(new Request(value, { method: "HEAD" }));
    quiet:
      - await fetch(`https://api.example.com/users/${value}`);
      - await fetch(`${process.env.API}/users/${value}`);
      - |-
        await fetch(HOOK, { method: 'POST', body: value });
      - |-
        if (!HOSTS.has(new URL(value).hostname)) return;
        await fetch(value);
