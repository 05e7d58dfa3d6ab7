library: javalin
language: java
aliases:
  - { name: "Javalin.create() Javalin().{start,get,post,put,patch,delete,before}()", as: Javalin() }
sources:
  - { name: "Context().{queryParam,queryParams,formParam,formParams,pathParam,body,bodyAsClass,bodyAsBytes}()" }
  - { name: "Context().uploadedFile().filename() UploadedFile().filename()", origin: content }
parameters:
  - { registered_by: "Javalin().{get,post,put,patch,delete,before}", position: 0, is: Context() }
sinks:
  - { call: Context().html, weakness: xss }
  - { call: Context().redirect, weakness: open-redirect }
summaries:
  - { call: "Javalin().{get,post,put,patch,delete,before}", registers: true }
examples:
  xss:
    fires:
      - Javalin.create().get("/", context -> context.html("<p>" + context.queryParam("q")));
    quiet:
      - Javalin.create().get("/", context -> context.json(context.queryParam("q")));
  open-redirect:
    fires:
      - Javalin.create().get("/", context -> context.redirect(context.queryParam("next")));
