# Nuxt imports h3's helpers by itself, so they are often bare names.
library: nuxt
language: javascript
sources:
  - { name: "{,h3.}{getQuery,readBody}()", many: true, structured: true }
  - name: >-
      {,h3.}{getRouterParam,getRouterParams,getRequestHeader,getRequestHeaders,readRawBody,readFormData,readMultipartFormData}()
      h3.{getHeader,getHeaders,getCookie}()
    many: true
sinks:
  - { call: "{,h3.}sendRedirect", argument: 1, weakness: open-redirect }
  - { call: "{,h3.}{proxyRequest,sendProxy}", argument: 1, weakness: ssrf }
  - { call: "$fetch ofetch.{ofetch,$fetch}", picks: address, weakness: ssrf }
examples:
  ssrf:
    fires:
      - |-
        --- server/api/preview.ts
        export default defineEventHandler(async (event) => $fetch((await readBody(event)).url));
    quiet:
      - |-
        --- server/api/item.ts
        export default defineEventHandler((event) => $fetch("/api/items/" + getRouterParam(event, "id")));
  open-redirect:
    fires:
      - |-
        --- server/api/leave.ts
        export default defineEventHandler((event) => sendRedirect(event, getQuery(event).next));
