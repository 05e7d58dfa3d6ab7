library: micronaut
language: java
# The parameters of routes, and where their results go, are worked out in handlers.ts.
sources:
  - { name: "micronaut.request.{getParameters,getHeaders,getCookies}()", many: true }
  - { name: micronaut.request.getBody() }
  - { name: "{Completed,Streaming}FileUpload().getFilename()", origin: content }
parameters:
  - { decorated: Get Post Put Patch Delete, type: HttpRequest, is: micronaut.request }
sinks:
  - { call: "HttpResponse.{redirect,seeOther,temporaryRedirect,permanentRedirect}", weakness: open-redirect }
  - { call: "HttpResponse.ok", when: { test: serves-page, not: { kind: instance } }, as: page, weakness: xss }
  - { call: "HttpRequest.{GET,POST,PUT,PATCH,DELETE}", weakness: ssrf }
  - { call: SystemFile StreamingFileUpload().transferTo, weakness: path-traversal }
examples:
  open-redirect:
    fires:
      - |
        --- Page.java
        @Controller("/") class Page { @Get("/go") HttpResponse<?> go(String to) { return HttpResponse.redirect(URI.create(to)); } }
      - |
        --- Page.java
        @Controller("/") class Page {
          @Get("/go") HttpResponse<?> go(HttpRequest<?> asked) { return HttpResponse.redirect(URI.create(asked.getParameters().get("to"))); }
        }
    quiet:
      - |
        --- Page.java
        @Controller("/") class Page { @Get("/go") HttpResponse<?> go(String id) { return HttpResponse.redirect(URI.create("/items/" + id)); } }
  xss:
    fires:
      - |-
        --- Page.java
        @Controller("/") class Page {
          @Get("/greet") @Produces(MediaType.TEXT_HTML) HttpResponse<String> greet(String name) { return HttpResponse.ok("<p>" + name); }
        }
      - |-
        --- Page.java
        @Controller("/") class Page {
          @Get("/greet") @Produces(MediaType.TEXT_HTML) Mono<?> greet(String name) { replies.add(HttpResponse.ok("<p>" + name)); return replies.next(); }
        }
  ssrf:
    fires:
      - client.toBlocking().retrieve(HttpRequest.GET(value));
  path-traversal:
    fires:
      - new SystemFile(new File("/srv", value));
      - StreamingFileUpload upload = next(); upload.transferTo("/srv/" + value);
