library: xml
language: python
aliases:
  - { name: "xml.etree.cElementTree defusedxml.ElementTree", as: xml.etree.ElementTree }
sinks:
  - { call: "xml.etree.ElementTree.*().{find,findall,findtext,iterfind}", weakness: xpath-injection }
  - { call: elementpath.select, argument: 1|path, weakness: xpath-injection }
  - { call: "xml.dom.{minidom,pulldom}.{parse,parseString}", when: { of: 1|parser, marked: entities }, weakness: xxe }
  - { call: "*.{parse,feed}", when: { of: receiver, marked: entities }, weakness: xxe }
sanitisers:
  - { call: "xml.sax.saxutils.{escape,quoteattr}", clears: [xss] }
summaries:
  - call: "*.setFeature"
    when: { all: [{ matches: "external.(ges|general)" }, { of: 1, is: [true, 1] }] }
    marks: entities
  - call: "xml.etree.ElementTree.{fromstring,XML} {xml.dom,defusedxml}.minidom.parseString xmltodict.parse"
    passes: part
    from: 0
  - { call: "xml.etree.ElementTree.*().{find,findall,findtext,iterfind}", passes: part, from: receiver }
examples:
  command-injection:
    fires:
      - |-
        import os
        from xml.etree import ElementTree
        os.system("ping " + ElementTree.fromstring(request.data).find("host").text)
  xxe:
    fires:
      - |-
        import xml.sax
        parser = xml.sax.make_parser()
        parser.setFeature(xml.sax.handler.feature_external_ges, True)
        parser.parse(request.stream)
    quiet:
      - |-
        import xml.sax
        xml.sax.make_parser().parse(request.stream)
  xpath-injection:
    fires:
      - |-
        from xml.etree import ElementTree
        ElementTree.parse("users.xml").findall(f".//user[@name='{value}']")
      - |-
        import elementpath
        elementpath.select(root, f"//user[@name='{value}']")
