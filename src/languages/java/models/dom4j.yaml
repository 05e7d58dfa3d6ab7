library: dom4j
language: java
# With JDOM and Commons Digester, whose parsers are set up alike.
sinks:
  - call: SAXReader().read SAXBuilder().build Digester().parse
    when: { not: { any: [{ of: receiver, marked: no entities }, { matches: '^File\(\)$' }] } }
    weakness: xxe
  - { call: "*.{selectNodes,selectSingleNode,createXPath}", weakness: xpath-injection }
summaries:
  - { call: SAXReader.createDefault, marks: no entities }
examples:
  xxe:
    fires:
      - new SAXReader().read(request.getInputStream());
    quiet:
      - SAXReader reader = SAXReader.createDefault(); reader.read(request.getInputStream());
  xpath-injection:
    fires:
      - document.selectNodes("//user[@name='" + value + "']");
