# Patterns, and tests on each item of a list.
library: checks
language: python
summaries:
  - { call: all any, builtin: of-each }
  - { call: "{re,regex}.search", as_method: "%search" }
  - { call: "{re,regex}.match", as_method: "%match" }
  - { call: "{re,regex}.fullmatch", as_method: "%fullmatch" }
  - { call: "{re,regex}.split", as_method: "%split" }
  - { call: "{re,regex}.sub", as_method: sub }
examples:
  path-traversal:
    fires:
      - |-
        import re
        open("/srv/" + re.sub(r"\.\./", "", value))
    quiet:
      - |-
        import re
        if re.fullmatch(r"[^/\\]+", value):
            open("/srv/" + value)
