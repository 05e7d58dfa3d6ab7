# Most renderers let HTML through. markdown-it and Remarkable escape it unless `html` is set.
library: markdown
language: javascript
aliases:
  - { name: "marked.{marked,Marked(),use()} window.marked", as: marked }
  - { name: "markdownit window.markdownit", as: markdown-it }
  - { name: Showdown.converter showdown.converter, as: showdown.Converter }
  - { name: Remarkable, as: remarkable }
sinks:
  - { call: react-markdown, when: { test: allows-raw-html }, picks: markdown-text, untraced: any, weakness: xss }
sanitisers:
  - call: "{markdown-it,remarkable}*.{render,renderInline}"
    when: { not: { of: receiver, marked: raw html } }
    clears: [xss]
  - { call: marked marked.parse, when: { of: sanitize, is: [true] }, clears: [xss] }
  - { call: micromark.micromark, when: { not: { of: allowDangerousHtml, is: [true] } }, clears: [xss] }
  - { call: "commonmark.HtmlRenderer().render", when: { of: receiver, marked: safe }, clears: [xss] }
summaries:
  - { call: commonmark.HtmlRenderer, when: { of: safe, is: [true] }, marks: safe }
  - { call: "markdown-it remarkable remarkable.Remarkable", when: { of: html, is: [true] }, marks: raw html }
  - call: >-
      marked marked.{parse,parseInline} showdown.Converter().makeHtml snarkdown
      {markdown-it,remarkable}*.{render,renderInline} micromark.micromark commonmark.Parser().parse
      commonmark.HtmlRenderer().render {$marked,$marked.parse} *.makeHtml
    passes: all
fixes:
  xss: Add rehype-sanitize after rehype-raw, or drop rehype-raw.
examples:
  xss:
    fires:
      - res.send(require("marked").marked.parse(value));
      - |-
        res.send(require("markdown-it")({ html: true }).render(value));
      - |-
        --- note.jsx
        import ReactMarkdown from "react-markdown";
        import rehypeRaw from "rehype-raw";
        export const Note = () => <ReactMarkdown rehypePlugins={[rehypeRaw]}>{location.hash}</ReactMarkdown>;
    quiet:
      - |-
        --- note.jsx
        import ReactMarkdown from "react-markdown";
        import rehypeRaw from "rehype-raw";
        import rehypeSanitize from "rehype-sanitize";
        export const Note = () => <ReactMarkdown rehypePlugins={[rehypeRaw, rehypeSanitize]}>{location.hash}</ReactMarkdown>;
      - res.send(require("micromark").micromark(value));
      - res.send(require("markdown-it")().render(value));
      - res.send(require("dompurify").sanitize(require("marked").parse(value)));
