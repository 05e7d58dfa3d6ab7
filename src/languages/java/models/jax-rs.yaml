library: jax-rs
language: java
# The parameters of routes, and where their results go, are worked out in handlers.ts.
aliases:
  - { name: ContainerRequestContext().getUriInfo(), as: UriInfo() }
  - { name: "ClientBuilder.newClient() ClientBuilder.*.build()", as: Client() }
sources:
  - name: >-
      UriInfo().{getQueryParameters,getPathParameters}() HttpHeaders().{getRequestHeader,getRequestHeaders,getHeaderString}()
      ContainerRequestContext().{getHeaders,getHeaderString,getCookies}()
    many: true
  - { name: "UriInfo().{getPath,getPathSegments}()", except: [ssrf, open-redirect] }
  - { name: ContainerRequestContext().getEntityStream() }
  - { name: FormDataContentDisposition().getFileName(), origin: content }
parameters:
  - { type: FormDataContentDisposition, is: FormDataContentDisposition() }
sinks:
  - call: Response.ok Response.*.entity
    when: { not: { any: [{ kind: instance }, { test: serves-data }] }, any: [{ kind: markup }, { test: serves-page }] }
    as: page
    weakness: xss
  - { call: Response.ok Response.*.entity, when: { matches: '^File\(\)$' }, weakness: path-traversal }
  - { call: "Response.{seeOther,temporaryRedirect}", weakness: open-redirect }
  - { call: Client().target, weakness: ssrf }
summaries:
  - { call: "Response.{ok,created} Response.*.{entity,header,type} Entity.{entity,json,form}", passes: nothing }
examples:
  xss:
    fires:
      - |
        --- Page.java
        class Page { @GET @Produces(MediaType.TEXT_HTML) Response show(@QueryParam("q") String q) { return Response.ok(q).build(); } }
    quiet:
      - |
        --- Page.java
        class Page { @GET @Produces(MediaType.APPLICATION_JSON) String show(@QueryParam("q") String q) { return "<p>" + q; } }
  path-traversal:
    fires:
      - |
        --- Page.java
        interface Reports { @GET @Path("{name}") Response show(@PathParam("name") String name); }
        class Page implements Reports { public Response show(String name) { return Response.ok(new File("/srv", name)).build(); } }
    quiet:
      - |
        --- Page.java
        class Page { @GET @Path("{id: \\d+}") Response show(@PathParam("id") String id) { return Response.ok(new File("/srv", id)).build(); } }
  ssrf:
    fires:
      - |
        --- Page.java
        class Page { @POST void call(String address) { ClientBuilder.newClient().target(address).request().get(); } }
  open-redirect:
    fires:
      - Response.seeOther(URI.create(value));
