library: pyyaml
language: python
sinks:
  - { call: "yaml.{unsafe_load,unsafe_load_all}", weakness: unsafe-deserialization }
  - { call: "yaml.{load,load_all}", when: { not: { test: loader-is-safe } }, weakness: unsafe-deserialization }
summaries:
  - { call: "yaml.{safe_load,safe_load_all}", parses: true }
  - { call: "yaml.{load,load_all}", when: { test: loader-is-safe }, parses: true, from: 0|stream }
  - { call: "yaml.{dump,safe_dump}", passes: all, from: 0 }
examples:
  unsafe-deserialization:
    fires:
      - |-
        import yaml
        yaml.load(request.data, Loader=yaml.Loader)
    quiet:
      - |-
        import yaml
        yaml.load(value, Loader=yaml.SafeLoader)
