library: cherrypy
language: python
aliases:
  - { name: cherrypy.request, as: request }
parameters:
  - { decorated: cherrypy.expose }
sinks:
  - { call: cherrypy.HTTPRedirect, weakness: open-redirect }
  - { call: "cherrypy.lib.static.{serve_file,serve_download}", weakness: path-traversal }
examples:
  path-traversal:
    fires:
      - |-
        --- server.py
        import cherrypy
        class Root:
            @cherrypy.expose
            def log(self, name):
                return open("/srv/" + name)
    quiet:
      - |-
        --- server.py
        import cherrypy
        class Root:
            def log(self, name):
                return open("/srv/" + name)
  open-redirect:
    fires:
      - |-
        import cherrypy
        raise cherrypy.HTTPRedirect(value)
