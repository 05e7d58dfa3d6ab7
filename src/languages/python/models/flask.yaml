library: flask
language: python
aliases:
  - { name: "{flask,quart,flask.globals}.request {werkzeug,werkzeug.wrappers}.Request()", as: request }
  - { name: "quart", as: flask }
sources:
  - { name: "request.view_args", many: true }
  - { name: "request.base_url", except: [open-redirect, ssrf, path-traversal, xss] }
  - { name: "flask.websocket.{receive,receive_json}()" }
shared: [flask.g, flask.session]
sinks:
  - call: "flask.{make_response,Response} {werkzeug,werkzeug.wrappers}.Response"
    when: { test: sends-html }
    picks: response-body
    weakness: xss
  - { call: "{flask,werkzeug.utils}.redirect", argument: 0|url, weakness: open-redirect }
  - call: "flask.{render_template_string,stream_template_string} flask.*.from_string"
    argument: 0|source
    weakness: template-injection
  - { call: "{flask,werkzeug.utils}.{send_file,send_from_directory}", picks: location, weakness: path-traversal }
sanitisers:
  - { call: "werkzeug.utils.secure_filename werkzeug.secure_filename", clears: all }
  - { call: "{werkzeug.utils,werkzeug.security,flask,flask.helpers}.safe_join", clears: [path-traversal] }
summaries:
  - { call: "flask.{g,session}.{get,pop}", builtin: item }
  - { call: "*.add_url_rule", registers: true }
  - { call: "*.as_view", builtin: view-methods }
  - { call: "flask.abort werkzeug.exceptions.abort abort", exits: true }
  - { call: "flask.stream_with_context {flask_babel,flask_babelex}.{gettext,lazy_gettext,_}", returns: 0 }
  - call: >-
      {flask.,}{render_template,stream_template,url_for,jsonify,flash}
      werkzeug.security.{generate_password_hash,check_password_hash}
      flask_jwt_extended.{create_access_token,create_refresh_token}
    passes: nothing
examples:
  xss:
    fires:
      - |-
        return f"<h1>Hello {value}</h1>"
      - |-
        return "No such page: " + value, 404
      - |-
        --- page.py
        from flask import Flask
        app = Flask(__name__)
        @app.route("/hello/<name>")
        def hello(name):
            return "Hello " + name
    quiet:
      - |-
        from markupsafe import escape
        return f"<h1>Hello {escape(value)}</h1>"
      - |-
        return render_template("hello.html", name=value)
      - |-
        return {"name": value}, 201
      - |-
        return jsonify(name=value)
      - |-
        return "You are at " + request.path
      - |-
        from flask import make_response
        reply = make_response(value)
        reply.mimetype = "text/plain"
        return reply
      - |-
        from flask import Response
        return Response(value, mimetype="text/plain")
      - |-
        --- page.py
        from flask import Flask
        app = Flask(__name__)
        @app.route("/page/<int:number>")
        def page(number):
            return f"Page {number}"
      - |-
        from flask import jsonify
        return jsonify(value)
      - |-
        from flask import render_template
        return render_template(f"pages/{value}.html")
  command-injection:
    fires:
      - |-
        --- page.py
        import os
        from flask import Flask, g, request
        app = Flask(__name__)
        @app.before_request
        def load():
            g.tenant = request.headers["X-Tenant"]
        @app.get("/usage")
        def usage():
            os.system("du /srv/" + g.tenant)
  open-redirect:
    fires:
      - |-
        from flask import redirect
        return redirect(value or "/")
      - |-
        --- page.py
        from flask import Flask, redirect, request, session
        app = Flask(__name__)
        @app.get("/login")
        def login():
            session["back"] = request.args["next"]
        @app.get("/done")
        def done():
            return redirect(session.get("back"))
    quiet:
      - |-
        from flask import redirect
        return redirect("/search?q=" + value)
      - |-
        from flask import redirect, url_for
        return redirect(url_for("search", q=value))
      - |-
        from flask import redirect
        return redirect(request.url)
      - |-
        from flask import redirect
        from urllib.parse import urlparse
        def stays_here(url):
            parts = urlparse(url.translate(TABS))
            return same_site(parts.netloc)
        if stays_here(value):
            return redirect(value)
      - |-
        from flask import redirect
        from urllib.parse import urlsplit
        if not value or urlsplit(value).netloc != "":
            value = "/"
        return redirect(value)
  template-injection:
    fires:
      - |-
        from flask import render_template_string
        render_template_string("<p>" + value + "</p>")
    quiet:
      - |-
        from flask import render_template_string
        render_template_string("<p>{{ name }}</p>", name=value)
  path-traversal:
    fires:
      - |-
        import os
        from flask import send_file
        send_file(os.path.join(FOLDER, value))
      - |-
        upload = request.files["file"]
        upload.save("/srv/" + upload.filename)
    quiet:
      - |-
        from flask import send_from_directory
        send_from_directory("/srv", value)
