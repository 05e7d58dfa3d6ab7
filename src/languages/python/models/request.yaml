library: request
language: python
# Every framework's request goes by this one name. What only one of them offers is in its own file.
aliases:
  - { name: "$self.request *View().request *ViewSet().request *Mixin().request", as: request }
sources:
  - name: >-
      request.{args,form,values,cookies,GET,POST,query_params,path_params,query,params,files,headers}
      request.{form,post}()
    many: true
  - { name: "request.{json,data} request.{get_json,json}()", many: true, structured: true }
  # A parameter named req is a request only if it is used like one.
  - { name: "maybeRequest.{args,form,GET,POST,query_params}", many: true }
  - { name: "request.{body,stream,query_string,user_agent,referrer,authorization} request.{get_data,body}()" }
  - { name: "request.{url,full_path}", except: [open-redirect, ssrf, path-traversal, xss] }
  - { name: "request.{path,path_info}", except: [open-redirect, ssrf, path-traversal] }
shared: [request, request.session]
sinks:
  - { call: "*.headers.{Location=,location=}", weakness: open-redirect }
  - { call: "*.save", when: { test: receiver-is-upload }, weakness: path-traversal }
summaries:
  - { call: "request.session.{get,pop}", builtin: item }
examples:
  command-injection:
    fires:
      - |-
        --- views.py
        import os
        def ping(request):
            os.system("ping " + request.params["host"])
    quiet:
      - |-
        --- views.py
        import os
        def status(request):
            open("/srv/" + request.user.folder)
  open-redirect:
    fires:
      - |-
        reply = app.make_response("")
        reply.headers["Location"] = value
  path-traversal:
    fires:
      - request.files["photo"].save("/srv/photos/" + value)
