library: urllib
language: python
aliases:
  - { name: "urllib2 six.moves.urllib.request", as: urllib.request }
  - { name: six.moves.urllib.parse, as: urllib.parse }
  - { name: "urllib.request.{urlopen,build_opener().open}()", as: http.reply }
sinks:
  - call: >-
      urllib.request.{urlopen,urlretrieve} urllib.request.build_opener().open
      http.client.{HTTPConnection,HTTPSConnection} xmlrpc.client.ServerProxy
    argument: 0|url
    weakness: ssrf
  - { call: urllib.request.urlretrieve, argument: 1|filename, weakness: path-traversal }
sanitisers:
  - call: urllib.parse.quote
    when: { not: { of: 1|safe, is: [""] } }
    clears: [xss, ssrf, open-redirect, sql-injection, xpath-injection, command-injection]
  - call: "urllib.parse.{quote,quote_plus,urlencode}"
    clears: [xss, ssrf, open-redirect, sql-injection, xpath-injection, command-injection, path-traversal]
summaries:
  - { call: "urllib.request.urlopen urllib.request.build_opener().open", builtin: fetch }
  - { call: urllib.request.Request, passes: all, from: 0|url }
  - call: >-
      urllib.parse.{urlparse,urlsplit,urljoin,urlunparse,urlunsplit,urldefrag,parse_qs,parse_qsl}
      urllib.request.{url2pathname,pathname2url}
    passes: all
  - { call: "urllib.parse.{unquote,unquote_plus,unquote_to_bytes}", decodes: true }
examples:
  ssrf:
    fires:
      - |-
        from urllib.request import build_opener
        build_opener().open(value)
    quiet:
      - |-
        from urllib.parse import quote
        from urllib.request import urlopen
        urlopen("https://example.com/?q=" + quote(value))
  path-traversal:
    fires:
      - |-
        from urllib.parse import quote
        open("/srv/" + quote(value))
      - |-
        from urllib.request import urlretrieve
        urlretrieve(REPORT_URL, "/srv/" + value)
    quiet:
      - |-
        from urllib.parse import quote
        open("/srv/" + quote(value, safe="") + ".json")
