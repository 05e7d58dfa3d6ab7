library: react
language: javascript
sinks:
  - { call: record.__html=, as: page, weakness: xss }
summaries:
  - { call: "react.useMemo", calls: { function: 0 } }
  - { call: "react.{useCallback,memo,forwardRef,cache,use,useDeferredValue}", returns: 0 }
  - { call: "react.createElement react-dom/server.{renderToString,renderToStaticMarkup}", passes: nothing }
  # The two halves of useState, as syntax/component-state.ts spells them.
  - { call: "%writeState", saves: { in: request, under: 0, value: 1 } }
  - { call: "%readState", loads: { in: request, under: 0 } }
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
    quiet:
      - res.send(require("react-dom/server").renderToString(<p>{value}</p>));
      - |-
        --- note.jsx
        export function Note() {
          const [note, setNote] = useState(null);
          useEffect(() => { fetch("/api/note").then((reply) => reply.json()).then(setNote); }, []);
          return <p dangerouslySetInnerHTML={{ __html: DOMPurify.sanitize(note.body) }} />;
        }
