library: aiohttp
language: python
aliases:
  - { name: "aiohttp.ClientSession()", as: aiohttp.session }
  - { name: "aiohttp.request() aiohttp.session.{get,post,put,patch,delete,request}()", as: http.reply }
sources:
  - { name: "request.match_info request.rel_url.query", many: true }
  - { name: "request.{text,read,multipart}()" }
sinks:
  - { call: "aiohttp.session.{get,post,put,patch,delete,head,options,ws_connect}", argument: 0|url, weakness: ssrf }
  - { call: "aiohttp.request aiohttp.session.request", argument: 1|url, weakness: ssrf }
  - call: "aiohttp.TCPConnector aiohttp.session.{get,post,put,patch,delete,head,request,ws_connect}"
    when: { of: ssl|verify_ssl, is: [false] }
    weakness: tls-unverified
  - { call: aiohttp.web.Response, when: { of: content_type, text: html|svg }, argument: text|body, weakness: xss }
  - call: "aiohttp.{web,web_exceptions}.{HTTPFound,HTTPSeeOther,HTTPMovedPermanently,HTTPTemporaryRedirect,HTTPPermanentRedirect}"
    argument: 0|location
    weakness: open-redirect
  - { call: aiohttp.web.FileResponse, weakness: path-traversal }
summaries:
  - { call: "aiohttp.session.{get,post}", builtin: fetch }
  - { call: "aiohttp.web.json_response aiohttp_jinja2.render_template", passes: nothing }
examples:
  xss:
    fires:
      - |-
        --- server.py
        from aiohttp import web
        async def greet(request):
            return web.Response(text="Hello " + request.query["name"], content_type="text/html")
    quiet:
      - |-
        --- server.py
        from aiohttp import web
        async def greet(request):
            return web.Response(text="Hello " + request.query["name"])
  open-redirect:
    fires:
      - |-
        --- server.py
        from aiohttp import web
        async def leave(request):
            raise web.HTTPFound(request.rel_url.query["next"])
  ssrf:
    fires:
      - |-
        import aiohttp
        aiohttp.ClientSession().get(value)
  tls-unverified:
    fires:
      - |-
        import aiohttp
        aiohttp.TCPConnector(ssl=False)
  path-traversal:
    fires:
      - |-
        from aiohttp import web
        web.FileResponse("/srv/" + value)
