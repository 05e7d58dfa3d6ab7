library: remix
language: javascript
aliases:
  - { name: "@remix-run/{node,cloudflare,server-runtime,react} react-router-dom", as: react-router }
sources:
  - name: "react-router.{useSearchParams,useParams}() react-router.useLocation().{search,hash}"
    origin: client
    except: [path-traversal, ssrf]
sinks:
  - { call: "react-router.{redirect,redirectDocument}", weakness: open-redirect }
summaries:
  - { call: "react-router.{json,data}", passes: nothing }
examples:
  open-redirect:
    fires:
      - |-
        --- app/routes/login.tsx
        import { redirect } from "@remix-run/node";
        export const action = async ({ request }) => redirect((await request.formData()).get("next"));
    quiet:
      - |-
        --- app/routes/item.tsx
        import { redirect } from "@remix-run/node";
        export const loader = ({ params }) => redirect("/items/" + params.id);
