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
  - { call: "jinja2.*.{render,render_async}", passes: nothing }
  # Jinja by itself escapes nothing. A template keeps its name or its text, for the call that fills it.
  - { call: &makers "jinja2.{Template,Environment,sandbox.SandboxedEnvironment}", marks: own }
  - { call: *makers, when: { of: autoescape|**, kind: given, not: { of: autoescape, is: [false] } }, marks: escaping }
  - { call: "jinja2.*.autoescape=", when: { not: { is: [false] } }, marks: escaping }
  - call: "jinja2.*.{get_template,from_string}"
    when: &unescaped { of: receiver, marked: own, not: { of: receiver, marked: escaping } }
    marks: own
  - { call: "jinja2.Template jinja2.*.{get_template,select_template,from_string}", passes: part, from: 0 }
renders:
  - call: &files "jinja2.*.get_template().{render,render_async,stream,generate}"
    when: *unescaped
    template: receiver
    context: [keywords, "**", 0]
    escaping: never
    gives: text
  - { call: *files, when: { not: *unescaped }, template: receiver, context: [keywords, "**", 0], gives: text }
  - call: &texts "jinja2.{Template,*.from_string}().{render,render_async,stream,generate}"
    when: *unescaped
    text: receiver
    context: [keywords, "**", 0]
    escaping: never
    gives: text
  - { call: *texts, when: { not: *unescaped }, text: receiver, context: [keywords, "**", 0], gives: text }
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
  path-traversal:
    fires:
      - |-
        import jinja2
        jinja2.FileSystemLoader("/srv/themes/" + value)
