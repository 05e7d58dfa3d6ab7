library: vertx
language: java
aliases:
  - { name: RoutingContext().request(), as: HttpServerRequest() }
  - name: "{RoutingContext,HttpServerRequest}().response() HttpServerResponse().{putHeader,setStatusCode,setChunked}()"
    as: HttpServerResponse()
  - { name: Router.router(), as: Router() }
sources:
  - {
      name: "RoutingContext().{pathParams,queryParams}() HttpServerRequest().{params,headers,formAttributes}()",
      many: true,
    }
  - name: >-
      RoutingContext().{pathParam,queryParam,body,getBody,getBodyAsString,getBodyAsJson}()
      HttpServerRequest().{getParam,getHeader,getFormAttribute,getCookie,query}()
  - { name: "HttpServerRequest().{path,uri}()", except: [ssrf, open-redirect] }
  - { name: "FileUpload().fileName() HttpServerFileUpload().filename()", origin: content }
parameters:
  - { registered_by: "Router().*.{handler,blockingHandler}", position: 0, is: RoutingContext() }
  - { registered_by: "*.createHttpServer*.requestHandler", position: 0, is: HttpServerRequest() }
sinks:
  - call: "{HttpServerResponse,RoutingContext}().{end,write,send}"
    when: { not: { test: serves-data }, any: [{ kind: markup }, { test: serves-page }] }
    weakness: xss
  - { call: RoutingContext().redirect, weakness: open-redirect }
  - {
      call: HttpServerResponse().putHeader,
      argument: 1,
      when: { matches: '(?i)(^|\.)location$' },
      weakness: open-redirect,
    }
  - call: >-
      HttpServerResponse().sendFile
      *.fileSystem().{readFile,readFileBlocking,writeFile,writeFileBlocking,delete,deleteBlocking,deleteRecursive,open,readDir}
    weakness: path-traversal
  - { call: "WebClient*.{getAbs,postAbs,putAbs,deleteAbs}", weakness: ssrf }
  - { call: "*.preparedQuery", untraced: sql, weakness: sql-injection }
  - { call: "*.setTrustAll", when: { is: [true] }, weakness: tls-unverified }
  - { call: "*.setVerifyHost", when: { is: [false] }, weakness: tls-unverified }
summaries:
  - { call: "Router().*.{handler,blockingHandler} *.createHttpServer*.requestHandler", registers: true }
  - { call: RoutingContext().put, saves: { in: request, under: 0, value: 1 } }
  - { call: RoutingContext().get, loads: { in: request, under: 0 } }
examples:
  path-traversal:
    fires:
      - Router.router(vertx).get("/file").handler(context -> context.response().sendFile("/srv/" + context.request().getParam("name")));
    quiet:
      - Router.router(vertx).get("/file").handler(context -> context.response().sendFile("/srv/index.html"));
  xss:
    fires:
      - vertx.createHttpServer().requestHandler(asked -> asked.response().putHeader("content-type", "text/html").end(asked.getParam("q")));
    quiet:
      - vertx.createHttpServer().requestHandler(asked -> asked.response().putHeader("content-type", "text/plain").end(asked.getParam("q")));
  tls-unverified:
    fires:
      - new WebClientOptions().setTrustAll(true);
  open-redirect:
    fires:
      - Router.router(vertx).get("/go").handler(context -> context.redirect(context.request().getParam("to")));
      - Router.router(vertx).get("/go").handler(context -> context.response().putHeader("Location", context.request().getParam("to")));
  ssrf:
    fires:
      - WebClient.create(vertx).getAbs(value).send();
  sql-injection:
    fires:
      - pool.preparedQuery("SELECT * FROM t ORDER BY " + value).execute();
