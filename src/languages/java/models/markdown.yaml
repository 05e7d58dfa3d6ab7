# commonmark-java and flexmark let HTML through unless their builder is told to escape it. pegdown always does.
library: Markdown renderers
language: java
aliases:
  - { name: "Parser.builder()*.build()", as: Parser() }
  - { name: "HtmlRenderer.builder()*.build()", as: HtmlRenderer() }
sanitisers:
  - { call: HtmlRenderer().render, when: { of: receiver, marked: escapes }, clears: [xss] }
summaries:
  - { call: "HtmlRenderer.builder()*.escapeHtml", when: { is: [true] }, marks: escapes }
  - { call: "Parser().parse HtmlRenderer().render", when: { not: { of: receiver, kind: input } }, passes: all, from: 0 }
  - { call: "PegDownProcessor().markdownToHtml MarkdownProcessor().markdown", passes: all, from: 0 }
examples:
  xss:
    fires:
      - response.getWriter().print(HtmlRenderer.builder().build().render(Parser.builder().build().parse(value)));
    quiet:
      - response.getWriter().print(HtmlRenderer.builder().escapeHtml(true).build().render(Parser.builder().build().parse(value)));
