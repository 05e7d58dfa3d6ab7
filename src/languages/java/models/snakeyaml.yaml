library: snakeyaml
language: java
sinks:
  - { call: Yaml().load, when: { not: { of: receiver, marked: safe } }, weakness: unsafe-deserialization }
summaries:
  - { call: Yaml, marks: safe, when: { matches: SafeConstructor } }
examples:
  unsafe-deserialization:
    fires:
      - new Yaml().load(value);
    quiet:
      - new Yaml(new SafeConstructor()).load(value);
