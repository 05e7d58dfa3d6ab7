library: tornado
language: python
aliases:
  - { name: "tornado.*().request", as: request }
  - { name: "tornado.httpclient.*().fetch()", as: http.reply }
sources:
  - name: >-
      tornado.*().{get_argument,get_query_argument,get_body_argument,get_cookie}()
      request.{arguments,query_arguments,body_arguments}
    many: true
  - { name: "tornado.*().{get_arguments,get_query_arguments,get_body_arguments}()" }
parameters:
  - { extends: tornado.websocket.WebSocketHandler, function: on_message }
sinks:
  - call: "tornado.web.*().{write,finish}"
    when: { test: sends-html, not: { matches: '^(json\.dumps|tornado\.escape\.json_encode)\(' } }
    as: page
    weakness: xss
  - { call: "tornado.web.*().redirect", argument: 0|url, weakness: open-redirect }
  - { call: tornado.template.Template, weakness: template-injection }
  - { call: "tornado.httpclient.*().fetch tornado.httpclient.HTTPRequest", argument: 0|url, weakness: ssrf }
  - call: "tornado.httpclient.*().fetch tornado.httpclient.HTTPRequest"
    when: { of: validate_cert, is: [false] }
    weakness: tls-unverified
sanitisers:
  - { call: "tornado.escape.{xhtml_escape,linkify}", clears: [xss] }
  - { call: tornado.escape.url_escape, clears: [xss, ssrf, open-redirect, sql-injection, command-injection] }
summaries:
  - { call: tornado.escape.json_decode, parses: true }
  - { call: "tornado.escape.{json_encode,to_unicode,utf8}", passes: all }
  - { call: "tornado.web.*().{render_string,reverse_url,static_url}", passes: nothing }
examples:
  xss:
    fires:
      - |-
        --- server.py
        import tornado.web
        class Greet(tornado.web.RequestHandler):
            def get(self):
                self.write("Hello " + self.get_argument("name"))
    quiet:
      - |-
        --- server.py
        import tornado.web
        class Greet(tornado.web.RequestHandler):
            def get(self):
                self.write({"name": self.get_argument("name")})
  path-traversal:
    fires:
      - |-
        --- server.py
        from tornado.web import RequestHandler
        class Base(RequestHandler):
            pass
        class Download(Base):
            def get(self, name):
                open("/srv/" + name)
  open-redirect:
    fires:
      - |-
        --- server.py
        import tornado.httpclient, tornado.template, tornado.web
        class Page(tornado.web.RequestHandler):
            def get(self):
                self.redirect(self.get_argument("next"))
  template-injection:
    fires:
      - |-
        from tornado.template import Template
        Template("Hello " + value)
  ssrf:
    fires:
      - |-
        from tornado.httpclient import AsyncHTTPClient
        AsyncHTTPClient().fetch(value)
  tls-unverified:
    fires:
      - |-
        from tornado.httpclient import HTTPRequest
        HTTPRequest(FEED, validate_cert=False)
