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
  # A service that the code chose is trusted to name addresses and files, but not to write markup or code.
  - name: "fetch().{json,text}()"
    origin: content
    many: true
    except: [ssrf, open-redirect, path-traversal, argument-injection, prototype-pollution]
sinks:
  - { call: "fetch undici.{request,stream,Client,Pool}", picks: address, weakness: ssrf }
  - { call: Response, when: { of: headers.Content-Type|headers.content-type, text: html }, as: page, weakness: xss }
  - { call: Response.redirect, weakness: open-redirect }
summaries:
  - { call: Request, returns: 0 }
  - { call: Response.json, passes: nothing }
  - { call: fetch().then, calls: { function: 0, with: [receiver] } }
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
      - |-
        const { next } = await (await fetch(FEED)).json();
        await fetch(next);
  xss:
    fires:
      - |-
        --- page.js
        fetch("/api/note").then((reply) => reply.json()).then((note) => { panel.innerHTML = note.body; });
    quiet:
      - res.send((await (await fetch(FEED)).json()).items);
  open-redirect:
    fires:
      - return Response.redirect(value, 302);
