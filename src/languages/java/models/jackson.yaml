library: jackson
language: java
aliases:
  - {
      name: "{Json,Xml,YAML}Mapper() JsonMapper.*.build() ObjectReader() ObjectMapper().{reader,readerFor}()",
      as: ObjectMapper(),
    }
sinks:
  - { call: ObjectMapper().readValue, when: { of: receiver, marked: any type }, weakness: unsafe-deserialization }
  - {
      call: "ObjectMapper().{readValue,readTree,writeValue}",
      when: { matches: '^File\(\)$' },
      weakness: path-traversal,
    }
  - { call: "ObjectMapper().{readValue,readTree}", when: { matches: '^URL\(\)$' }, weakness: ssrf }
sanitisers:
  - { call: "*.{asInt,asLong,asDouble,asBoolean,intValue,longValue,doubleValue,booleanValue}", clears: all }
summaries:
  - { call: ObjectMapper().enableDefaultTyping, marks: any type }
  - { call: ObjectMapper().activateDefaultTyping, when: { matches: LaissezFaire }, marks: any type }
  - call: ObjectMapper().{readValue,readTree,convertValue,treeToValue}
    when: { not: { matches: '^(File|URL)\(\)$' } }
    passes: all
    from: 0
  - { call: "*.{writeValueAsString,writeValueAsBytes}", passes: nothing }
examples:
  command-injection:
    fires:
      - Runtime.getRuntime().exec("ls " + new ObjectMapper().readTree(request.getInputStream()).get("file").asText());
    quiet:
      - Runtime.getRuntime().exec("kill " + new ObjectMapper().readTree(request.getInputStream()).get("id").asInt());
  unsafe-deserialization:
    fires:
      - ObjectMapper mapper = new ObjectMapper(); mapper.enableDefaultTyping(); mapper.readValue(value, Object.class);
    quiet:
      - new ObjectMapper().readValue(value, Order.class);
  path-traversal:
    fires:
      - new ObjectMapper().readTree(new File("/srv", value));
  ssrf:
    fires:
      - new ObjectMapper().readTree(new URL(value));
