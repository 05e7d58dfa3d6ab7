# Most renderers let HTML through. markdown-it and Remarkable escape it unless `html` is set.
library: markdown
language: javascript
aliases:
  - { name: "marked.{marked,Marked()}", as: marked }
sanitisers:
  - call: "{markdown-it,remarkable}*.{render,renderInline}"
    when: { not: { of: receiver, marked: raw html } }
    clears: [xss]
summaries:
  - { call: "markdown-it remarkable remarkable.Remarkable", when: { of: html, is: [true] }, marks: raw html }
  - call: >-
      marked marked.{parse,parseInline} showdown.Converter().makeHtml snarkdown
      {markdown-it,remarkable}*.{render,renderInline}
    passes: all
examples:
  xss:
    fires:
      - res.send(require("marked").marked.parse(value));
      - |-
        res.send(require("markdown-it")({ html: true }).render(value));
    quiet:
      - res.send(require("markdown-it")().render(value));
      - res.send(require("dompurify").sanitize(require("marked").parse(value)));
