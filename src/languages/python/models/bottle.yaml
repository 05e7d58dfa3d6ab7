library: bottle
language: python
aliases:
  - { name: bottle.request, as: request }
sources:
  - { name: "request.forms request.{get_cookie,get_header}()", many: true }
sinks:
  - { call: bottle.redirect, weakness: open-redirect }
  - { call: "bottle.{template,SimpleTemplate}", weakness: template-injection }
  - { call: bottle.static_file, argument: 1|root, weakness: path-traversal }
sanitisers:
  - { call: bottle.html_escape, clears: [xss] }
summaries:
  - { call: bottle.abort, exits: true }
examples:
  template-injection:
    fires:
      - |-
        --- server.py
        from bottle import route, template
        @route("/hello/<name>")
        def hello(name):
            return template("<b>Hello " + name + "</b>")
    quiet:
      - |-
        --- server.py
        from bottle import route, template
        @route("/hello/<name>")
        def hello(name):
            return template("<b>Hello {{name}}</b>", name=name)
  path-traversal:
    fires:
      - |-
        import bottle
        bottle.static_file("logo.png", root="/srv/" + value)
    quiet:
      - |-
        --- server.py
        from bottle import route, static_file
        @route("/static/<name:path>")
        def static(name):
            return static_file(name, root="/srv")
  open-redirect:
    fires:
      - |-
        import bottle
        bottle.redirect(value)
