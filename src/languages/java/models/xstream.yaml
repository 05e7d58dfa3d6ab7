library: xstream
language: java
sinks:
  - { call: XStream().fromXML, weakness: unsafe-deserialization }
examples:
  unsafe-deserialization:
    fires:
      - new XStream().fromXML(value);
    quiet:
      - new XStream().toXML(value);
