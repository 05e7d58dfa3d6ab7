library: Beego
language: go
aliases:
  - { name: beego.Controller() beegoController.Controller, as: beegoController }
  - { name: beego.Context() beegoController.Ctx, as: beegoContext }
  - { name: beegoContext.Request, as: request }
  - { name: beegoContext.ResponseWriter, as: response }
  - { name: beegoController.GetFile, as: request.FormFile }
  - { name: beegoContext.WriteString beegoContext.Output.Body, as: response.Write }
sources:
  - name: >-
      beegoController.{GetString,GetStrings,Input}() beegoContext.GetCookie() beegoContext.Input.RequestBody
      beegoContext.Input.{Query,Param,Params,Header,Cookie,Referer,Refer,UserAgent,CopyBody}()
    many: true
  - { name: "beegoContext.Input.{URL,URI}()", except: [open-redirect, ssrf, argument-injection, path-traversal] }
summaries:
  - call: "{beegoController,beegoContext}.{ParseForm,Bind,BindJSON,BindXML,BindYAML,BindForm} beegoContext.Input.Bind"
    fills: 0
    reads: request.Body
  - { call: beegoContext.Input.SetData, saves: { in: request, under: 0, value: 1 } }
  - { call: beegoContext.Input.GetData, loads: { in: request, under: 0 } }
  - { call: "beegoController.{Abort,CustomAbort,StopRun} beegoContext.Abort", exits: true }
  - { call: "beegoController.URLFor beego.URLFor", passes: nothing }
sinks:
  - { call: beegoController.Redirect, weakness: open-redirect }
  - { call: beegoContext.Redirect, argument: 1, weakness: open-redirect }
  - { call: beegoContext.Output.Download, weakness: path-traversal }
  - { call: beegoController.SaveToFile, argument: 1, weakness: path-traversal }
  - { call: "httplib.{Get,Post,Put,Delete,Head,NewBeegoRequest}", weakness: ssrf }
  - { call: beego.Str2html, weakness: xss }
examples:
  ssrf:
    fires: [httplib.Get(value).String()]
    quiet: ['httplib.Get("https://api.example.com/users/" + value).String()']
  open-redirect:
    fires: ["var c *beego.Controller\nc.Redirect(c.GetString(\"next\"), 302)"]
    quiet: ["var c *beego.Controller\nc.Redirect(c.URLFor(\"Items.Get\", \"id\", c.GetString(\"id\")), 302)"]
  path-traversal:
    fires:
      - |
        --- page.go
        package app
        import "github.com/beego/beego/v2/server/web/context"
        func filter(ctx *context.Context) { ctx.Output.Download("/srv/" + ctx.Input.Query("name")) }
  xss:
    fires:
      - beego.Str2html("<b>" + value)
