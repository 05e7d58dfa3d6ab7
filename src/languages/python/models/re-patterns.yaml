# With the regex package. A `redos` sink lists the pattern, and then the text that is matched against it.
library: re-patterns
language: python
aliases:
  - { name: regex, as: re }
sinks:
  - { call: "re.{match,fullmatch,search,findall,finditer,split}", argument: [0|pattern, 1|string], weakness: redos }
  - { call: "re.{sub,subn}", argument: [0|pattern, 2|string], weakness: redos }
  - { call: "*.{match,fullmatch,search,findall,finditer,split}", argument: [receiver, 0|string], weakness: redos }
  - { call: "*.{sub,subn}", argument: [receiver, 1|string], weakness: redos }
  - call: re.{compile,match,fullmatch,search,findall,finditer,split,sub,subn}
    argument: 0|pattern
    when: { of: 0|pattern, kind: input }
    weakness: regex-injection
sanitisers:
  - { call: re.escape fnmatch.translate, clears: [regex-injection] }
summaries:
  - { call: re.compile, makes: regex }
  - { call: "re.{findall,finditer}", passes: part, from: 1 }
  - { call: re.subn, passes: part, from: [1, 2] }
examples:
  redos:
    fires:
      - |-
        import re
        re.match(r"^(\w+\s?)*$", value)
      - |-
        import re
        re.fullmatch(r"(a+)+", value)
      - |-
        import re
        re.compile(r"(?P<word> [a-z]+ ,? )* $  # words", re.I | re.VERBOSE).search(value)
      - |-
        import re
        re.sub(r"<.*?>", "", value)
    quiet:
      - |-
        import re
        re.match(r"(a+)+", value)
      - |-
        import re
        re.match(r"\s+$", value)
      - |-
        import re
        re.match(r"^(\w++\s?)*$", value)
      - |-
        import re
        if len(value) > 256:
            abort(400)
        re.sub(r"<.*?>", "", value)
      - |-
        value.split("(a+)+$")
  regex-injection:
    fires:
      - |-
        import re
        re.compile(value)
      - |-
        import re
        re.search(f"^{value}", "text")
    quiet:
      - |-
        import re
        re.search("^" + re.escape(value), "text")
