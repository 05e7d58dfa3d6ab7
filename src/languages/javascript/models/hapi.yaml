library: hapi
language: javascript
sources:
  - { name: request.payload, many: true, structured: true }
  - { name: request.state, many: true }
sinks:
  - { call: "toolkit.redirect toolkit.response().redirect", weakness: open-redirect }
  - { call: toolkit.response, when: { kind: markup }, as: page, weakness: xss }
  - { call: toolkit.file, when: { of: confine, is: [false] }, weakness: path-traversal }
examples:
  open-redirect:
    fires:
      - |-
        --- app.js
        server.route({ method: "POST", path: "/", handler: (request, h) => h.redirect(request.payload.next) });
    quiet:
      - |-
        --- app.js
        server.route({ method: "POST", path: "/", handler: (request, h) => h.redirect("/items/" + request.payload.id) });
  path-traversal:
    fires:
      - |-
        --- app.js
        export const show = (request, h) => h.file(request.params.name, { confine: false });
    quiet:
      - |-
        --- app.js
        export const show = (request, h) => h.file(request.params.name);
  xss:
    fires:
      - |-
        --- app.js
        export const greet = (request, h) => h.response(`<p>${request.query.name}</p>`);
