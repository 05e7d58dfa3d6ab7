# `context` is Koa's or Hono's. `maybeContext` is a parameter that is only named like one.
library: koa
language: javascript
aliases:
  - { name: "{context,maybeContext}.{req,request}", as: request }
  - { name: context.response, as: context }
sources:
  - { name: "{context,maybeContext}.query", many: true, structured: true }
  - { name: "{context,maybeContext}.params context.{headers,header} context.cookies.get()", many: true }
  - { name: "context.{url,originalUrl,path}", except: [open-redirect, ssrf, xss] }
sinks:
  - { call: "{context,maybeContext}.body=", when: { text: '^\s*<' }, as: page, weakness: xss }
  - { call: "{context,maybeContext}.redirect", weakness: open-redirect }
  - { call: koa-send, argument: 1, when: { of: root, is: [/] }, weakness: path-traversal }
summaries:
  - { call: context.throw, exits: true }
shared:
  - "{context,maybeContext}.state"
examples:
  xss:
    fires:
      - |-
        --- app.js
        router.get("/", (ctx) => { ctx.body = `<p>${ctx.query.name}</p>`; });
    quiet:
      - |-
        --- app.js
        router.get("/", (ctx) => { ctx.body = { name: ctx.query.name }; });
  open-redirect:
    fires:
      - |-
        --- app.js
        router.get("/", (ctx) => ctx.redirect(ctx.cookies.get("back")));
  path-traversal:
    fires:
      - |-
        --- app.js
        import send from "koa-send";
        router.get("/", (ctx) => send(ctx, ctx.query.file, { root: "/" }));
