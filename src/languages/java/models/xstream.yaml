library: xstream
language: java
sinks:
  - {
      call: "XStream().{fromXML,createObjectInputStream}",
      when: { not: { of: receiver, marked: listed } },
      weakness: unsafe-deserialization,
    }
summaries:
  - { call: "XStream().{allowTypes,allowTypeHierarchy,allowTypesByWildcard}", marks: listed }
examples:
  unsafe-deserialization:
    fires:
      - new XStream().fromXML(value);
    quiet:
      - XStream xml = new XStream(); xml.allowTypes(new Class[] {Order.class}); xml.fromXML(value);
