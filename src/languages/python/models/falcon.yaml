library: falcon
language: python
sources:
  - { name: "request.{get_param,get_param_as_list}()", many: true }
  - { name: "request.media request.get_media()", many: true, structured: true }
parameters:
  - { function: "on_{get,post,put,patch,delete}", position: 0, is: request }
sinks:
  - { call: "falcon.{HTTPFound,HTTPSeeOther,HTTPMovedPermanently,HTTPTemporaryRedirect}", weakness: open-redirect }
examples:
  path-traversal:
    fires:
      - |-
        --- api.py
        class Reports:
            def on_get(self, req, resp):
                resp.stream = open("/srv/" + req.get_param("name"), "rb")
    quiet:
      - |-
        --- api.py
        class Reports:
            def on_get(self, req, resp):
                resp.stream = open(f"/srv/{req.get_param_as_int('number')}", "rb")
  open-redirect:
    fires:
      - |-
        import falcon
        raise falcon.HTTPFound(value)
