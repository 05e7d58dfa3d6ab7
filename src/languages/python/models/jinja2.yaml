library: jinja2
language: python
sinks:
  - { call: jinja2.Template, argument: 0|source, weakness: template-injection }
  - call: "jinja2.*.from_string"
    when: { not: { spelled: '^jinja2\.sandbox\.' } }
    argument: 0|source
    weakness: template-injection
  - { call: jinja2.FileSystemLoader, weakness: path-traversal }
summaries:
  - { call: "jinja2.*.{render,render_async,get_template,select_template,from_string}", passes: nothing }
examples:
  template-injection:
    fires:
      - |-
        import jinja2
        jinja2.Environment().from_string(value)
    quiet:
      - |-
        from jinja2.sandbox import SandboxedEnvironment
        SandboxedEnvironment().from_string(value)
