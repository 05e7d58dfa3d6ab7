# The forms that these frameworks bind to a handler's parameters are found in seeds.ts.
library: Macaron, Flamego and Martini
language: go
aliases:
  - { name: "{macaron,flamego}.Context() macaronContext.{Context,Render}", as: macaronContext }
  - { name: "macaronContext.{Req,Request()} request.Request {macaron,flamego}.Request()", as: request }
  - { name: "macaronContext.{Resp,ResponseWriter()} {macaron,flamego,martini}.ResponseWriter()", as: response }
  - { name: macaronContext.Write, as: response.Write }
  - { name: macaronContext.GetFile, as: request.FormFile }
sources:
  - name: macaronContext.{Query,QueryTrim,QueryStrings,QueryUnescape,Param,Params,AllParams,GetCookie,Cookie}() request.Body()
    many: true
  - { name: "macaronContext.{QueryEscape,ParamsEscape}()", many: true, except: [xss] }
parameters:
  - { type: martini.Params }
summaries:
  - {
      call: "macaronContext.{Tr,URLFor,URLPath,HTMLString,HTMLBytes,JSONString} *.{Tr,Translate,Localize}",
      passes: nothing,
    }
sinks:
  - { call: macaronContext.Redirect render.Render().Redirect, weakness: open-redirect }
  - { call: "macaronContext.{ServeFile,ServeFileContent}", weakness: path-traversal }
  - { call: macaronContext.SaveToFile, argument: 1, weakness: path-traversal }
examples:
  open-redirect:
    fires: ["var c flamego.Context\nc.Redirect(c.Query(\"next\"))"]
    quiet: ["var c *macaron.Context\nc.Redirect(\"/items/\" + c.Query(\"id\"))"]
  path-traversal:
    fires:
      - |
        --- page.go
        package app
        import ("os"; "gopkg.in/macaron.v1")
        type Context struct { *macaron.Context }
        type Edit struct { Name string `binding:"Required"` }
        func Save(c *Context, form Edit) { os.Create("/srv/" + form.Name) }
      - |
        --- page.go
        package app
        import ("os"; "github.com/go-martini/martini")
        func show(params martini.Params) { os.Open("/srv/" + params["_1"]) }
    quiet:
      - |
        --- page.go
        package app
        import ("os"; "gopkg.in/macaron.v1")
        type Edit struct { Name string `binding:"Required;AlphaDash"` }
        type Account struct { Folder string `json:"folder"` }
        func Save(c *macaron.Context, form Edit, account *Account) { os.Create(account.Folder + form.Name) }
