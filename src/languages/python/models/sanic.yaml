library: sanic
language: python
sources:
  - { name: "request.{query_args,token}" }
shared: [request.ctx]
sinks:
  - { call: "{sanic,sanic.response}.html", weakness: xss }
  - { call: "{sanic,sanic.response}.redirect", weakness: open-redirect }
  - { call: "{sanic,sanic.response}.{file,file_stream}", weakness: path-traversal }
summaries:
  - { call: "{sanic,sanic.response}.{text,json,raw}", passes: nothing }
examples:
  path-traversal:
    fires:
      - |-
        --- server.py
        from sanic import Sanic, response
        @Sanic("files").get("/<name:path>")
        async def download(request, name):
            return await response.file("/srv/" + name)
    quiet:
      - |-
        --- server.py
        from sanic import Sanic, response
        @Sanic("files").get("/<number:int>")
        async def download(request, number):
            return await response.file(f"/srv/{number}.pdf")
  xss:
    fires:
      - |-
        from sanic import response
        response.html(f"<p>{value}</p>")
  open-redirect:
    fires:
      - |-
        from sanic import redirect
        redirect(value)
