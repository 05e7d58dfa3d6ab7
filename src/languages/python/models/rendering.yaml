library: the templates of web frameworks
language: python
renders:
  - call: "{flask.,flask.templating.,}{render_template,stream_template}"
    when: &flask { not: { of: 1, kind: given } }
    template: 0|template_name_or_list
    context: [keywords, "**"]
    globals:
      &globals {
        request: request,
        g: flask.g,
        session: flask.session,
        get_flashed_messages: flask.get_flashed_messages,
      }
    escaping: by-extension
  - call: "flask.{render_template_string,stream_template_string}"
    when: *flask
    text: 0|source
    context: [keywords, "**"]
    globals: *globals
  - call: "django.shortcuts.render django.template.response.TemplateResponse"
    template: 1|template_name|template
    context: 2|context
    globals: &request { request: request }
    loads: [messages]
    escaping: configured
  - call: "django.shortcuts.render_to_response django.template.response.SimpleTemplateResponse"
    template: 0|template_name|template
    context: 1|context
    escaping: configured
  - call: django.template.loader.render_to_string
    template: 0|template_name
    context: 1|context
    escaping: configured
    gives: text
  - { call: django.template.loader.get_template().render, template: receiver, context: 0|context, gives: text }
  - call: get_context_data
    of: function
    template: receiver.template_name|view-template
    context: 0
    picks: view-context
    globals: *request
    loads: [messages]
    escaping: configured
  - call: "*.render_to_response"
    when: { spelled: '(?i)view|self\.' }
    template: receiver.template_name
    context: 0|context
    globals: *request
  - call: "*.as_view"
    template: template_name|receiver.template_name|view-template
    picks: view-context
    globals: *request
    loads: [messages]
    escaping: configured
  # Starlette takes the request before the name, or in the context.
  - call: "{fastapi,starlette}.*().TemplateResponse *templates.TemplateResponse"
    template: name|0|1
    context: [context|2|1]
    globals: *request
  - { call: aiohttp_jinja2.render_template, template: 0, context: 2|context, globals: *request }
  - {
      call: "aiohttp_jinja2.template sanic_ext.ext.template",
      of: decorator,
      template: 1,
      context: 0,
      globals: *request,
    }
  - { call: pyramid.view.view_config, of: decorator, template: renderer, context: 0, globals: *request }
  - { call: "tornado.web.*().render", template: 0, context: [keywords, "**"], globals: *request }
summaries:
  - { call: flask.flash, saves: { in: request, key: flashed, value: 0|message } }
  - { call: flask.get_flashed_messages, loads: { in: request, key: flashed } }
  - call: "django.contrib.messages.{debug,info,success,warning,error}"
    saves: { in: request, key: messages, value: 1|message }
  - { call: "*.get_context_data", makes: record }
examples:
  xss:
    fires:
      - |
        --- app.py
        from flask import render_template, request
        def profile():
            return render_template("profile.html", bio=request.args["bio"])
        --- templates/profile.html
        <p>{{ bio|safe }}</p>
      - |
        --- app.py
        from fastapi import FastAPI, Request
        from fastapi.templating import Jinja2Templates
        app, templates = FastAPI(), Jinja2Templates(directory="templates")
        @app.get("/")
        def find(request: Request, q: str):
            return templates.TemplateResponse(request, "find.html", {"term": q})
        --- templates/find.html
        <p>{{ term|safe }}</p>
      - |
        --- app.py
        from fastapi import FastAPI, Request
        from fastapi.templating import Jinja2Templates
        app, templates = FastAPI(), Jinja2Templates(directory="templates")
        @app.get("/")
        def find(request: Request, q: str):
            return templates.TemplateResponse("find.html", {"request": request, "term": q})
        --- templates/find.html
        <p>{{ term|safe }}</p>
      - |
        --- app.py
        import aiohttp_jinja2
        @aiohttp_jinja2.template("find.html")
        async def find(request):
            return {"term": request.query["q"]}
        --- templates/find.html
        <p>{{ term|safe }}</p>
      - |
        --- app.py
        import tornado.web
        class Find(tornado.web.RequestHandler):
            def get(self):
                self.render("find.html", term=self.get_argument("q"))
        --- templates/find.html
        <p>{% raw term %}</p>
    quiet:
      - |
        --- app.py
        from flask import render_template, request
        def profile():
            return render_template("profile.html", bio=request.args["bio"], note="<b>New</b>")
        --- templates/profile.html
        <p>{{ bio }} {{ note|safe }}</p>
