library: template-engines
language: java
# Pebble, Jinjava, Handlebars and Groovy's templates, each of which has one way to compile text.
sinks:
  - call: PebbleEngine*.getLiteralTemplate Jinjava().render Handlebars().compileInline {Simple,GString,Streaming}TemplateEngine().createTemplate
    weakness: template-injection
examples:
  template-injection:
    fires:
      - new Jinjava().render(value, context);
    quiet:
      - new Jinjava().render("Hello {{ name }}", Map.of("name", value));
