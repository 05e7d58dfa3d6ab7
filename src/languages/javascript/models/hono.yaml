library: hono
language: javascript
sources:
  - { name: "request.{query,queries,parseBody,valid}() hono/cookie.getCookie()", many: true }
sinks:
  - { call: "{context,maybeContext}.html hono/html.raw", as: page, weakness: xss }
  - { call: hono/cookie.setCookie, when: { test: exposes-cookie }, weakness: insecure-cookie }
  - { call: hono/jwt.decode, when: { test: trusts-token }, weakness: jwt-unverified }
summaries:
  - { call: "@hono/zod-validator.zValidator", builtin: hono-validator }
  - { call: hono/factory.createMiddleware, registers: true }
  - { call: "hono/html.html context.{json,text}", passes: nothing }
  - { call: "{context,maybeContext}.set", saves: { in: request, under: 0, value: 1 } }
  - { call: "{context,maybeContext}.get", loads: { in: request, under: 0 } }
examples:
  xss:
    fires:
      - |-
        --- app.js
        app.get('/', (c) => c.html(`<p>${c.req.query('name')}</p>`));
    quiet:
      - |-
        --- app.js
        app.get('/', (c) => c.html(html`<p>${c.req.query('name')}</p>`));
      - |-
        --- app.jsx
        app.get('/', (c) => c.html(<p>{c.req.query('name')}</p>));
  sql-injection:
    fires:
      - |-
        --- app.js
        import { Hono } from 'hono';
        new Hono().get('/:id', (c) => c.env.DB.prepare(`SELECT * FROM t WHERE id = ${c.req.param('id')}`));
      - |-
        --- app.js
        import { zValidator } from "@hono/zod-validator";
        import { z } from "zod";
        app.post("/", zValidator("json", z.object({ sort: z.string(), size: z.number() })),
          (c) => db.query("SELECT * FROM t ORDER BY " + c.req.valid("json").sort));
    quiet:
      - |-
        --- app.js
        import { zValidator } from "@hono/zod-validator";
        import { z } from "zod";
        app.post("/", zValidator("json", z.object({ sort: z.string(), size: z.number() })),
          (c) => db.query("SELECT * FROM t LIMIT " + c.req.valid("json").size));
  insecure-cookie:
    fires:
      - |-
        --- app.js
        import { setCookie } from "hono/cookie";
        app.post("/login", (c) => setCookie(c, "session", newId()));
  jwt-unverified:
    fires:
      - |-
        --- app.js
        import { decode } from "hono/jwt";
        app.use("/api/*", (c) => c.set("user", decode(c.req.header("Authorization")).payload));
