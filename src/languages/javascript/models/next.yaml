# `next` is what a route or getServerSideProps is handed beside the request.
library: next
language: javascript
aliases:
  - { name: maybeRequest.nextUrl, as: request.nextUrl }
  - { name: next.req, as: request }
  - { name: next.res, as: response }
sources:
  - { name: next.query, many: true, structured: true }
  - { name: "{next,pageProps}.searchParams next/headers.{headers,cookies}()", many: true }
  - { name: request.nextUrl.searchParams, many: true, text: true }
  - { name: next.params, many: true, text: true, except: [open-redirect] }
  # A page gets its segments still encoded, so they hold no slash.
  - { name: pageProps.params, many: true, text: true, except: [open-redirect, path-traversal] }
  - name: "next/navigation.useSearchParams() next/router.useRouter().query"
    origin: client
    except: [path-traversal, ssrf]
sinks:
  - call: >-
      {next/navigation,next/server.NextResponse}.redirect next/navigation.permanentRedirect
      {next/navigation,next/router}.useRouter().{push,replace}
    when: { not: { of: 0.pathname, kind: constant } }
    weakness: open-redirect
  - { call: next/server.NextResponse.rewrite, weakness: ssrf }
  - call: next/server.NextResponse
    when: { of: headers.Content-Type|headers.content-type, text: html }
    as: page
    weakness: xss
summaries:
  - { call: next/navigation.notFound, exits: true }
  - { call: next/server.NextResponse.json, passes: nothing }
examples:
  xss:
    fires:
      - |-
        --- app/page.tsx
        export default function Page({ searchParams }) {
          return <p dangerouslySetInnerHTML={{ __html: searchParams.note }} />;
        }
    quiet:
      - |-
        --- app/page.tsx
        export default function Page({ searchParams }) {
          return <p>{searchParams.note}</p>;
        }
  ssrf:
    fires:
      - |-
        --- app/route.ts
        export const GET = (request) => fetch(new URL(request.url).searchParams.get('url'));
  open-redirect:
    fires:
      - |-
        --- app/page.tsx
        import { redirect } from "next/navigation";
        export default function Page({ searchParams }) {
          redirect(searchParams.next);
        }
      - require("next/server").NextResponse.redirect(new URL(value, ORIGIN));
    quiet:
      - |-
        --- list.tsx
        import { useRouter } from "next/router";
        export function List() {
          const router = useRouter();
          router.push({ pathname: "/list", query: router.query });
        }
