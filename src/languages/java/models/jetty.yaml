library: jetty
language: java
sources:
  - { name: "Request.{getParameters,extractQueryParameters,getCookies}() FormFields.getFields()", many: true }
  - { name: "Request.getPathInContext()", except: [ssrf, open-redirect] }
  - { name: "Content.Source.{asString,asInputStream}() Request.asInputStream()" }
parameters:
  - { decorated: OnWebSocketMessage, type: String }
  - { extends: AbstractHandler HandlerWrapper, type: Request, is: request }
sinks:
  - { call: Response.sendRedirect, argument: -1, weakness: open-redirect }
  - { call: Content.Sink.write, argument: 2, when: { of: 2, kind: markup, not: { test: serves-data } }, weakness: xss }
  - { call: Resource.newResource, weakness: path-traversal }
  - { call: "HttpClient().{GET,POST,newRequest}", weakness: ssrf }
  - { call: SslContextFactory.Client, when: { is: [true] }, weakness: tls-unverified }
examples:
  open-redirect:
    fires:
      - Response.sendRedirect(asked, answer, done, Request.getParameters(asked).getValue("to"));
    quiet:
      - Response.sendRedirect(asked, answer, done, "/items/" + Request.getParameters(asked).getValue("id"));
  ssrf:
    fires:
      - new HttpClient().newRequest(value).send();
  xss:
    fires:
      - Content.Sink.write(answer, true, "<p>" + value + "</p>", done);
  path-traversal:
    fires:
      - Resource.newResource("/srv/" + value);
  tls-unverified:
    fires:
      - new SslContextFactory.Client(true);
