library: lxml
language: python
sinks:
  - call: "*.xpath lxml.etree.{XPath,ETXPath} lxml.etree.*().{find,findall,findtext,iterfind}"
    weakness: xpath-injection
  - { call: "lxml.{etree,objectify}.{fromstring,parse,XML}", when: { of: 1|parser, marked: entities }, weakness: xxe }
  - { call: lxml.etree.iterparse, when: { of: resolve_entities, is: [true] }, weakness: xxe }
sanitisers:
  - { call: "{lxml.html.clean,lxml_html_clean}.{clean_html,Cleaner().clean_html}", clears: [xss] }
summaries:
  - call: "lxml.etree.XMLParser lxml.objectify.makeparser"
    when:
      any:
        - { of: resolve_entities, is: [true] }
        - { of: no_network, is: [false], not: { of: resolve_entities, kind: given } }
    marks: entities
  - { call: "lxml.{etree,objectify,html}.{fromstring,XML,HTML,document_fromstring,tostring}", passes: part, from: 0 }
  - { call: "lxml.*().{xpath,find,findall,findtext,iterfind,cssselect}", passes: part, from: receiver }
examples:
  ssrf:
    fires:
      - |-
        import requests
        from lxml import html
        for link in html.fromstring(request.data).xpath("//img/@src"):
            requests.get(link)
  xpath-injection:
    fires:
      - |-
        tree.xpath(f"//user[@name='{value}']")
    quiet:
      - |-
        tree.xpath("//user[@name=$name]", name=value)
      - |-
        if "'" in value:
            abort(400)
        tree.xpath(f"//user[@name='{value}']")
  xxe:
    fires:
      - |-
        from lxml import etree
        etree.fromstring(request.data, etree.XMLParser(resolve_entities=True))
    quiet:
      - |-
        from lxml import etree
        etree.fromstring(request.data, etree.XMLParser(resolve_entities=False))
