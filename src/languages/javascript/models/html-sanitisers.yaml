library: html-sanitisers
language: javascript
sanitisers:
  - call: >-
      escape-html sanitize-html xss insane striptags xss.{filterXSS,escapeHtml,escapeAttrValue} xss.FilterXSS().process
      filterXSS he.{escape,encode} html-entities.encode entities.{encode,encodeHTML,encodeXML,escape,escapeUTF8}
      html-escaper.escape escape-goat.htmlEscape xss-filters.{inHTMLData,inDoubleQuotedAttr,inSingleQuotedAttr}
    clears: [xss]
  - { call: "{dompurify,isomorphic-dompurify,DOMPurify,window.DOMPurify,$DOMPurify}*.sanitize", clears: [xss] }
  # As a wrapper's parameter, or in a framework's own toolbox.
  - call: >-
      {$_,$lodash}.escape $filterXSS {Handlebars,handlebars}{,.Utils}.escapeExpression Ext{.util.Format,.String,}.htmlEncode
      goog.string.htmlEscape @braintree/sanitize-url.sanitizeUrl CSS.escape lodash.escape html-escape
    clears: [xss]
  - call: >-
      {highlight.js,highlight.js/lib/core,hljs}.{highlight,highlightAuto} {prismjs,Prism}.highlight
      katex.renderToString shiki*.codeToHtml
    clears: [xss]
summaries:
  - { call: "{he,html-entities,entities}.decode {he,html-escaper}.unescape", decodes: true }
examples:
  xss:
    fires:
      - |-
        const he = require("he");
        res.send(`<p>${he.decode(he.escape(value))}</p>`);
    quiet:
      - res.send(`<p>${require('escape-html')(value)}</p>`);
      - res.send(require("dompurify")(window).sanitize(value));
  command-injection:
    fires:
      - require("child_process").exec("echo " + require("sanitize-html")(value));
