library: owasp
language: java
# ESAPI, the Java Encoder and the HTML Sanitizer.
aliases:
  - {
      name: "HtmlPolicyBuilder*.toFactory() Sanitizers.{FORMATTING,BLOCKS,LINKS,IMAGES,STYLES,TABLES} PolicyFactory().and()",
      as: PolicyFactory(),
    }
sanitisers:
  - call: >-
      Encode.{forHtml,forHtmlContent,forHtmlAttribute,forHtmlUnquotedAttribute,forCssString,forCssUrl,forUri}
      Encode.{forJavaScript,forJavaScriptAttribute,forJavaScriptBlock,forJavaScriptSource}
      *.{encodeForHTML,encodeForHTMLAttribute,encodeForJavaScript,encodeForCSS,getValidSafeHTML,getCleanHTML} PolicyFactory().sanitize
    clears: [xss]
  - { call: "Encode.{forXml,forXmlContent,forXmlAttribute} *.{encodeForXML,encodeForXMLAttribute}", clears: [xss, xxe] }
  - { call: "Encode.forUriComponent *.encodeForURL", clears: [xss, ssrf, open-redirect, path-traversal] }
  - { call: "*.{encodeForLDAP,encodeForDN}", clears: [ldap-injection] }
  - { call: "*.encodeForSQL", clears: [sql-injection] }
  - { call: "*.encodeForXPath", clears: [xpath-injection] }
  - { call: "*.encodeForOS", clears: [command-injection] }
  - { call: "ESAPI.validator().{getValidFileName,getValidDirectoryPath}", clears: [path-traversal] }
  - { call: "ESAPI.validator().{getValidInput,getValidInteger,getValidNumber}", clears: all }
summaries:
  - { call: "ESAPI.encoder().{canonicalize,decodeForHTML,decodeFromURL,decodeFromBase64}", decodes: true }
examples:
  xss:
    fires:
      - response.getWriter().print(ESAPI.encoder().encodeForSQL(codec, value));
    quiet:
      - response.getWriter().print(Encode.forHtml(value));
      - response.getWriter().print(ESAPI.encoder().encodeForHTML(value));
      - response.getWriter().print(Sanitizers.FORMATTING.and(Sanitizers.LINKS).sanitize(value));
