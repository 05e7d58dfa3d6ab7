library: react
language: javascript
sinks:
  - { call: record.__html=, as: page, weakness: xss }
summaries:
  - { call: "react.useMemo", calls: { function: 0 } }
  - { call: "react.{useCallback,memo,forwardRef,cache,use,useDeferredValue}", returns: 0 }
  - { call: "react.createElement react-dom/server.{renderToString,renderToStaticMarkup}", passes: nothing }
examples:
  xss:
    fires:
      - |-
        const note = require("react").useMemo(() => value.trim(), [value]);
        return <p dangerouslySetInnerHTML={{ __html: note }} />;
    quiet:
      - res.send(require("react-dom/server").renderToString(<p>{value}</p>));
