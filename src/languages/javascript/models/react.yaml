library: react
language: javascript
sources:
  - name: "{react-router,react-router-dom,@remix-run/react}.{useSearchParams(),useParams(),useLocation().search,useLocation().hash}"
    origin: client
    except: [path-traversal, ssrf]
  - name: >-
      {@tanstack/react-query,react-query,@tanstack/vue-query,@apollo/client}.{useQuery,useSuspenseQuery}().data swr().data
    origin: client
    many: true
    except: [ssrf, open-redirect, path-traversal, argument-injection, prototype-pollution]
sinks:
  - { call: record.__html= html-react-parser react-html-parser, picks: trusted-html, untraced: any, weakness: xss }
summaries:
  - { call: "react.useMemo", calls: { function: 0 } }
  - { call: "react.{useCallback,memo,forwardRef,cache,use,useDeferredValue}", returns: 0 }
  - { call: "react.createElement react-dom/server.{renderToString,renderToStaticMarkup}", passes: nothing }
  # The two halves of useState, as syntax/component-state.ts spells them.
  - { call: "%writeState", saves: { in: request, under: 0, value: 1 } }
  - { call: "%readState", loads: { in: request, under: 0 } }
fixes:
  xss: "Render the value as a child, which React escapes, or clean it first: { __html: DOMPurify.sanitize(value) }."
examples:
  xss:
    fires:
      - |-
        const note = require("react").useMemo(() => value.trim(), [value]);
        return <p dangerouslySetInnerHTML={{ __html: note }} />;
      - |-
        --- note.jsx
        export function Note() {
          const [note, setNote] = useState(null);
          useEffect(() => { fetch("/api/note").then((reply) => reply.json()).then(setNote); }, []);
          return <p dangerouslySetInnerHTML={{ __html: note.body }} />;
        }
      - |-
        --- back.jsx
        import { useSearchParams } from "react-router-dom";
        export function Back() {
          const [search] = useSearchParams();
          return <a href={search.get("from")}>Back</a>;
        }
      - |-
        --- note.jsx
        import useSWR from "swr";
        export function Note() {
          const { data } = useSWR("/api/note");
          return <p dangerouslySetInnerHTML={{ __html: data.body }} />;
        }
    quiet:
      - |-
        --- icon.jsx
        export const Icon = ({ svg }) => <i dangerouslySetInnerHTML={{ __html: svg }} />;
      - res.send(require("react-dom/server").renderToString(<p>{value}</p>));
      - |-
        --- note.jsx
        export function Note() {
          const [note, setNote] = useState(null);
          useEffect(() => { fetch("/api/note").then((reply) => reply.json()).then(setNote); }, []);
          return <p dangerouslySetInnerHTML={{ __html: DOMPurify.sanitize(note.body) }} />;
        }
