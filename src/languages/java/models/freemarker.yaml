library: freemarker
language: java
sinks:
  - { call: Template, argument: 1, when: { of: 2, kind: given }, weakness: template-injection }
  - { call: StringTemplateLoader().putTemplate, argument: 1, weakness: template-injection }
summaries:
  - { call: FreeMarkerTemplateUtils.processTemplateIntoString, passes: nothing }
examples:
  template-injection:
    fires:
      - new Template("page", new StringReader(value), configuration);
    quiet:
      - new Template(value, new StringReader("Hello ${name}"), configuration);
