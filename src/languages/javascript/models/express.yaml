# `request` and `response` are the objects of Express, and of every framework that shapes them alike.
# `maybeRequest` is a parameter that is only named like one.
library: express
language: javascript
aliases:
  - { name: req, as: maybeRequest }
  - { name: "response.{status,type,contentType,set,header,setHeader,cookie,writeHead}()", as: response }
  - { name: "request.raw request.clone() response.req", as: request }
  - { name: express-validator.matchedData(), as: request.body }
sources:
  - { name: "{request,maybeRequest}.{query,body}", many: true, structured: true }
  - { name: "{request,maybeRequest}.{params,cookies} request.{headers,url.query,rawUrl.query}", many: true }
  - { name: "request.{param,header,get}()", many: true }
  # A browser encodes these, but any other client may send `..` as it is.
  - { name: "request.{url,originalUrl,path} parseurl().{pathname,path}", except: [open-redirect, ssrf, xss] }
  - { name: "request.{on.data,rawBody}" }
sinks:
  - call: "response.{sendFile,sendfile,download}"
    when: { not: { of: root, kind: given } }
    weakness: path-traversal
  - { call: response.send, when: { not: { of: receiver, marked: not html } }, picks: sent-page, weakness: xss }
  - call: "response.{write,end}"
    when: { any: [{ of: receiver, marked: html }, { kind: markup, not: { of: receiver, marked: not html } }] }
    as: page
    weakness: xss
  - { call: "{response,reply}.redirect response.location", when: { not: { kind: constant } }, weakness: open-redirect }
  - { call: "{response,reply}.redirect", when: { kind: constant }, argument: 1, weakness: open-redirect }
  - call: "{response,reply,context}.{set,header,setHeader}"
    when: { text: (?i)^location$ }
    argument: 1
    weakness: open-redirect
  - { call: response.writeHead, argument: Location|location, weakness: open-redirect }
  - { call: "response.cookie reply.{setCookie,cookie}", when: { test: exposes-cookie }, weakness: insecure-cookie }
  - call: express-session
    when: { any: [{ of: cookie.secure, is: [false] }, { of: cookie.httpOnly, is: [false] }] }
    weakness: insecure-cookie
summaries:
  - { call: "*.{get,post,put,patch,delete,del,all,use,route}", when: { test: registers-route }, registers: true }
  - { call: request.url.pathname, leaves_out: [path-traversal] }
  - { call: "{response,reply}.{type,contentType}", when: { text: html|svg }, marks: html }
  - { call: "{response,reply}.{type,contentType}", when: { not: { text: html|svg } }, marks: not html }
  - call: "{response,reply}.{set,header,setHeader}"
    when: { text: (?i)^content-type$, all: [{ of: 1, text: html|svg }] }
    marks: html
  - call: "{response,reply}.{set,header,setHeader}"
    when: { text: (?i)^content-type$, not: { of: 1, text: html|svg } }
    marks: not html
  - call: "{response,reply}.{set,header,headers,writeHead}"
    when: { of: Content-Type|content-type, text: html|svg }
    marks: html
  - call: "{response,reply}.{set,header,headers,writeHead}"
    when: { of: Content-Type|content-type, kind: given, not: { of: Content-Type|content-type, text: html|svg } }
    marks: not html
  - { call: response.attachment, marks: not html }
  - { call: "response.{json,jsonp,sendStatus} request.{accepts,is,acceptsLanguages}", passes: nothing }
shared:
  - request maybeRequest request.session response.locals
examples:
  xss:
    fires:
      - res.type("image/svg+xml").send(`<svg><text>${value}</text></svg>`);
      - res.status(404).send(`<p>No ${value}</p>`);
      - |-
        res.writeHead(200, { "Content-Type": "text/html" });
        res.end(value);
    quiet:
      - |-
        res.json({ name: value });
      - |-
        res.send({ name: value });
      - res.send(req.body);
      - res.type('text/plain').send(value);
      - |-
        res.attachment("notes.txt");
        res.send(value);
      - res.send(`<p>${value.replace(/[&<>"']/g, (sign) => ENTITIES[sign])}</p>`);
  path-traversal:
    fires:
      - res.sendFile(require("path").join(__dirname, "files", req.params.name));
      - require("fs").readFileSync("/srv" + require("url").parse(req.url).pathname);
    quiet:
      - |-
        res.sendFile(value, { root: "/srv" });
      - require("fs").readFileSync("/srv" + new URL(req.url, ORIGIN).pathname);
  open-redirect:
    fires:
      - res.redirect(302, value || '/');
    quiet:
      - res.redirect('/items/' + value);
      - res.redirect(req.originalUrl);
      - if (value.startsWith('/') && !value.startsWith('//') && value[1] !== '\\') res.redirect(value);
  insecure-cookie:
    fires:
      - res.cookie("session", newId());
      - |-
        res.cookie("cart", "1", { secure: false });
      - |-
        require("express-session")({ cookie: { httpOnly: false } });
    quiet:
      - |-
        res.cookie("session", newId(), { secure: true, httpOnly: true });
      - res.cookie("theme", "dark");
      - res.cookie("session", newId(), cookieOptions());
  sql-injection:
    quiet:
      - |-
        --- app.js
        app.get('/:id', param('id').isInt(), (req, res) => db.query('SELECT * FROM t WHERE id = ' + req.params.id));
