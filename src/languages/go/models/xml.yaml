# encoding/xml loads no entities, and has no XPath.
library: XPath and libxml2
language: go
sinks:
  - call: "{xmlquery,htmlquery,jsonquery}.{Find,FindOne,Query,QueryAll,FindEach}"
    argument: 1
    weakness: xpath-injection
  - call: >-
      {xpath,xmlpath}.{Compile,MustCompile} xpath.{CompileWithNS,NewExpression} goxpath.{Parse,MustParse}
      etree.{CompilePath,MustCompilePath} etree.*.{FindElement,FindElements} libxml2.*.Find gokogiri.*.Search
    weakness: xpath-injection
  - call: libxml2.{Parse,ParseString,ParseReader} parser.New().{Parse,ParseString,ParseReader} xml.Parse
    when: { mentions: '\b(XMLParseNoEnt|XML_PARSE_NOENT)\b' }
    weakness: xxe
examples:
  xpath-injection:
    fires: ['xmlquery.FindOne(doc, "//user[@name=''" + value + "'']")', 'etree.NewDocument().FindElement("//" + value)']
    quiet: ['xmlquery.FindOne(doc, "//user").SelectAttr(value)']
  xxe:
    fires: [parser.New(parser.XMLParseNoEnt).ParseString(value)]
    quiet: [libxml2.ParseString(value), "xml.Unmarshal([]byte(value), &order)"]
