library: Iris
language: go
aliases:
  - { name: iris.Context(), as: irisContext }
  - { name: irisContext.Request(), as: request }
  - { name: irisContext.ResponseWriter(), as: response }
  - { name: irisContext.FormFile, as: request.FormFile }
  - { name: "irisContext.{Write,WriteString}", as: response.Write }
sources:
  - name: >-
      irisContext.{URLParam,FormValue,PostValue}{,s,Default,Trim}() irisContext.{URLParamSlice,GetHeader,GetCookie,GetBody}()
      irisContext.Params().{Get,GetString,GetStringDefault,GetTrim,GetDecoded}()
    many: true
summaries:
  - { call: "irisContext.Read{JSON,XML,YAML,Form,Query,Params,Headers,URL,Body}", fills: 0, reads: request.Body }
  - { call: irisContext.Values().Set, saves: { in: request, under: 0, value: 1 } }
  - { call: "irisContext.Values().{Get,GetString}", loads: { in: request, under: 0 } }
sinks:
  - { call: irisContext.Redirect, weakness: open-redirect }
  - { call: "irisContext.{ServeFile,SendFile,UploadFormFiles}", weakness: path-traversal }
  - { call: irisContext.SaveFormFile, argument: 1, weakness: path-traversal }
  - { call: irisContext.HTML, argument: [0...], as: format, weakness: xss }
examples:
  xss:
    fires: ["var c iris.Context\nc.HTML(\"<p>%s</p>\", c.URLParam(\"name\"))"]
    quiet: ["var c iris.Context\nc.HTML(\"<p>%d</p>\", c.URLParamIntDefault(\"page\", 1))"]
  open-redirect:
    fires:
      - |-
        var c iris.Context
        c.Redirect(c.URLParam("next"))
  path-traversal:
    fires:
      - |-
        var c iris.Context
        c.ServeFile("/srv/" + c.URLParam("name"))
      - |-
        var c iris.Context
        c.SaveFormFile(upload, "/srv/" + c.FormValue("name"))
