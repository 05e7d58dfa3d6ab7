library: the views of web frameworks
language: javascript
renders:
  - call: "response.render $res.render"
    template: 0
    context: 1
    globals: { "*": response.locals }
    layouts: &layouts [layouts/main, layouts/layout, layout]
    escaping: configured
  - call: "{context,maybeContext,$ctx}.render"
    template: 0
    context: 1
    globals: { "*": context.state }
    layouts: *layouts
    escaping: configured
  - { call: "{reply,toolkit}.view reply.{viewAsync,render}", template: 0, context: 1, escaping: configured }
  - { call: "@nestjs/common.Render", of: decorator, template: 1, context: 0, layouts: *layouts }
  - call: "{ejs,pug,jade}.renderFile nunjucks*.render eta*.{render,renderAsync} express().render"
    template: 0
    context: 1
    escaping: configured
    gives: text
  # A compiled template is a function, which is the receiver here.
  - { call: pug.compileFile(), template: receiver, context: 0, gives: text }
  - { call: "{ejs,mustache}.render nunjucks*.renderString", text: 0, context: 1, escaping: configured, gives: text }
  - call: "{ejs,handlebars}.compile()"
    when: { not: { of: receiver, marked: unescaped } }
    text: receiver
    context: 0
    gives: text
  - {
      call: handlebars.compile(),
      when: { of: receiver, marked: unescaped },
      text: receiver,
      context: 0,
      escaping: never,
      gives: text,
    }
examples:
  xss:
    fires:
      - |
        --- app.js
        app.get("/", (req, res) => res.render("find", { term: req.query.q }));
        --- views/find.ejs
        <p><%- term %></p>
      - |
        --- find.ts
        import { Get, Query, Render } from "@nestjs/common";
        export class Find {
          @Get() @Render("find") find(@Query("q") q: string) { return { term: q }; }
        }
        --- views/find.hbs
        <p>{{{term}}}</p>
      - |
        --- app.js
        router.get("/", async (ctx) => ctx.render("find", { term: ctx.query.q }));
        --- views/find.pug
        p!= term
    quiet:
      - |
        --- app.js
        app.get("/", (req, res) => res.render("find", { term: req.query.q }));
        --- views/find.ejs
        <p><%= term %></p>
