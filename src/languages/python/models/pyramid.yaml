library: pyramid
language: python
sources:
  - { name: request.matchdict, many: true, except: [path-traversal] }
  - { name: request.json_body, many: true, structured: true }
sinks:
  - call: "pyramid.httpexceptions.{HTTPFound,HTTPSeeOther,HTTPMovedPermanently}"
    argument: location|0
    weakness: open-redirect
  - { call: pyramid.response.Response, when: { test: sends-html }, argument: body|0, as: page, weakness: xss }
  - { call: pyramid.response.FileResponse, weakness: path-traversal }
summaries:
  - { call: "request.{route_url,route_path,static_url,resource_url}", passes: nothing }
examples:
  open-redirect:
    fires:
      - |-
        --- views.py
        from pyramid.httpexceptions import HTTPFound
        def leave(request):
            return HTTPFound(location=request.params["next"])
    quiet:
      - |-
        --- views.py
        from pyramid.httpexceptions import HTTPFound
        def leave(request):
            return HTTPFound(location=request.route_url("page", name=request.params["next"]))
  xss:
    fires:
      - |-
        from pyramid.response import Response
        Response(f"<p>{value}</p>")
  path-traversal:
    fires:
      - |-
        from pyramid.response import FileResponse
        FileResponse("/srv/" + value)
