# xpath and libxmljs.
library: xml
language: javascript
sinks:
  - { call: "xpath.{select,select1,evaluate,parse} xpath.useNamespaces()", weakness: xpath-injection }
  - { call: "{libxmljs,libxmljs2}.{parseXml,parseXmlString}", when: { of: noent, is: [true] }, weakness: xxe }
summaries:
  - { call: "xml2js*.parseStringPromise fast-xml-parser.XMLParser().parse", parses: true }
examples:
  xpath-injection:
    fires:
      - require('xpath').select(`//user[@name='${value}']`, doc);
    quiet:
      - require('xpath').select('//user', value);
  xxe:
    fires:
      - |-
        require('libxmljs').parseXml(req.body, { noent: true });
    quiet:
      - require('libxmljs').parseXml(req.body);
