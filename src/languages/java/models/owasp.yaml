library: owasp
language: java
sanitisers:
  - { call: "Encode.{forHtml,forHtmlContent,forHtmlAttribute} *.encodeForHTML", clears: [xss] }
  - { call: "*.encodeForLDAP", clears: [ldap-injection] }
examples:
  xss:
    fires:
      - response.getWriter().print(Encode.forHtml(value) + value);
    quiet:
      - response.getWriter().print(Encode.forHtml(value));
