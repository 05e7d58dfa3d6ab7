# `routeEvent` is what a SvelteKit or Astro endpoint, or a Remix loader or action, is handed.
library: sveltekit
language: javascript
aliases:
  - { name: routeEvent.request, as: request }
  - { name: routeEvent.url, as: request.url }
sources:
  - { name: routeEvent.params, many: true, text: true }
  - { name: routeEvent.cookies.get(), many: true }
sinks:
  - { call: "@sveltejs/kit.redirect", argument: 1, weakness: open-redirect }
  - { call: routeEvent.redirect, weakness: open-redirect }
  - { call: routeEvent.fetch, picks: address, weakness: ssrf }
summaries:
  - { call: "@sveltejs/kit.error", exits: true }
  - { call: "@sveltejs/kit.{json,fail}", passes: nothing }
shared:
  - routeEvent.locals
examples:
  open-redirect:
    fires:
      - |-
        --- src/routes/login/+page.server.ts
        import { redirect } from "@sveltejs/kit";
        export const actions = { default: async ({ url }) => redirect(303, url.searchParams.get("next")) };
    quiet:
      - |-
        --- src/routes/login/+page.server.ts
        import { redirect } from "@sveltejs/kit";
        export const load = ({ params }) => redirect(303, "/items/" + params.id);
  sql-injection:
    fires:
      - |-
        --- src/routes/items/+server.ts
        export const POST = async ({ request }) => db.query("SELECT * FROM t WHERE a = " + (await request.json()).a);
  ssrf:
    fires:
      - |-
        --- src/routes/preview/+page.server.ts
        export const load = (event) => event.fetch(event.url.searchParams.get("url"));
      - |-
        --- src/routes/preview/+page.server.ts
        export const load = ({ fetch, url }) => fetch(url.searchParams.get("url"));
