library: thymeleaf
language: java
sinks:
  # An engine with no resolver takes the text for the template itself.
  - call: "{,I,Spring}TemplateEngine().process"
    when: { any: [{ kind: markup }, { text: '^\0$' }] }
    weakness: template-injection
summaries:
  - { call: "{,I,Spring}TemplateEngine().process", passes: nothing }
examples:
  template-injection:
    fires:
      - new SpringTemplateEngine().process("<p>" + value + "</p>", context);
    quiet:
      - response.getWriter().print(new SpringTemplateEngine().process("mail/welcome", new Context(locale, Map.of("name", value))));
