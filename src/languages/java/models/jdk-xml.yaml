library: jdk-xml
language: java
aliases:
  - { name: "*.newDocumentBuilder()", as: DocumentBuilder() }
  - { name: "*.newSAXParser()", as: SAXParser() }
  - { name: "*.{getXMLReader,createXMLReader}()", as: XMLReader() }
  - { name: "XMLInputFactory.{newInstance,newFactory,newDefaultFactory}()", as: XMLInputFactory() }
  - { name: "{TransformerFactory,SAXTransformerFactory}.newInstance()", as: TransformerFactory() }
  - { name: "*.newTransformer()", as: Transformer() }
  - { name: SchemaFactory.newInstance(), as: SchemaFactory() }
  - { name: "*.newXPath()", as: XPath() }
sinks:
  - call: >-
      {DocumentBuilder,SAXParser,XMLReader}().parse XMLInputFactory().{createXMLStreamReader,createXMLEventReader}
      Transformer().transform SchemaFactory().newSchema SchemaFactory().newSchema().newValidator().validate
    when: { not: { any: [{ of: receiver, marked: no entities }, { matches: '^(DOMSource|File)\(\)$' }] } }
    weakness: xxe
  - { call: "{DocumentBuilder,SAXParser}().parse", when: { matches: '^File\(\)$' }, weakness: path-traversal }
  - call: TransformerFactory().{newTransformer,newTemplates}
    when: { not: { of: receiver, marked: no entities } }
    weakness: code-injection
  - { call: "XPath().{evaluate,evaluateExpression,compile}", weakness: xpath-injection }
  - { call: "XPathAPI.{eval,selectNodeList,selectSingleNode}", argument: 1, weakness: xpath-injection }
summaries:
  - { call: InputSource StreamSource, passes: all, from: 0 }
  - { call: DOMSource SAXSource StAXSource, passes: nothing }
  - call: "*.setFeature"
    when:
      any:
        - { matches: "(?i)disallow.doctype|secure.processing", all: [{ of: 1, is: [true] }] }
        - { matches: "(?i)external.general", all: [{ of: 1, is: [false] }] }
    marks: no entities
  - call: "*.{setAttribute,setProperty}"
    when: { matches: "(?i)ACCESS_?EXTERNAL_?DTD|SUPPORT_?DTD|EXTERNAL_?ENTITIES", not: { of: 1, is: [true, all] } }
    marks: no entities
  - { call: "*.{setEntityResolver,setXMLResolver}", marks: no entities }
examples:
  xxe:
    fires:
      - DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(request.getInputStream());
      - XMLInputFactory.newInstance().createXMLStreamReader(new StringReader(value));
      - SAXParserFactory.newInstance().newSAXParser().getXMLReader().parse(new InputSource(request.getReader()));
      - TransformerFactory.newInstance().newTransformer().transform(new StreamSource(new StringReader(value)), result);
      - |
        var factory = XMLInputFactory.newInstance();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, true);
        factory.createXMLStreamReader(new StringReader(value));
    quiet:
      - |
        var factory = XMLInputFactory.newInstance();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.createXMLStreamReader(new StringReader(value));
      - |
        DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
        factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
        factory.newDocumentBuilder().parse(request.getInputStream());
  code-injection:
    fires:
      - TransformerFactory.newInstance().newTransformer(new StreamSource(request.getInputStream()));
  xpath-injection:
    fires:
      - XPathFactory.newInstance().newXPath().evaluate("//user[@name='" + value + "']", document);
    quiet:
      - XPathFactory.newInstance().newXPath().evaluate("//user[@name=$name]", document);
  path-traversal:
    fires:
      - |-
        DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
        factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
        factory.newDocumentBuilder().parse(new File("/srv", value));
