library: mako
language: python
sinks:
  - { call: mako.template.Template, argument: text|0, weakness: template-injection }
  - { call: mako.template.Template, argument: filename, weakness: path-traversal }
  - { call: "mako.lookup.TemplateLookup().put_string", argument: 1|text, weakness: template-injection }
examples:
  template-injection:
    fires:
      - |-
        from mako.template import Template
        Template("Hello " + value).render()
    quiet:
      - |-
        from mako.template import Template
        Template("Hello ${name}").render(name=value)
  path-traversal:
    fires:
      - |-
        from mako.template import Template
        Template(filename="/srv/pages/" + value)
