library: commons-lang
language: java
sanitisers:
  - { call: "StringEscapeUtils.{escapeHtml,escapeHtml4}", clears: [xss] }
checks:
  - { call: "StringUtils.{isNumeric,isAlphanumeric}", tests: all }
examples:
  xss:
    fires:
      - if (StringUtils.isNotBlank(value)) response.getWriter().print(value);
    quiet:
      - response.getWriter().print(StringEscapeUtils.escapeHtml4(value));
