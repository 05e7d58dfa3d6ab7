library: snakeyaml
language: java
sinks:
  - {
      call: "Yaml().{load,loadAll,loadAs}",
      when: { not: { of: receiver, marked: safe } },
      weakness: unsafe-deserialization,
    }
summaries:
  - { call: Yaml, when: { matches: SafeConstructor }, marks: safe }
  - { call: "Yaml().{load,loadAll,loadAs}", when: { of: receiver, marked: safe }, passes: all, from: 0 }
examples:
  unsafe-deserialization:
    fires:
      - new Yaml().load(value);
    quiet:
      - new Yaml(new SafeConstructor()).load(value);
