library: Fiber
language: go
aliases:
  - { name: "fiber.Ctx() fiberContext.{Status,Type}()", as: fiberContext }
  - { name: "fiberContext.{Context,RequestCtx}()", as: fasthttpContext }
  - { name: fiberContext.Request(), as: fasthttpContext.Request }
  - { name: fiberContext.FormFile(), as: multipart.FileHeader() }
  - { name: fiberContext.MultipartForm(), as: multipart.Form() }
sources:
  - name: fiberContext.{Query,Queries,Params,AllParams,FormValue,Cookies,Get,GetReqHeaders,Body,BodyRaw}()
    many: true
  - { name: "fiberContext.{Path,OriginalURL}()", except: [open-redirect, ssrf, argument-injection] }
summaries:
  - call: fiberContext.{BodyParser,Bind().Body,Bind().JSON}
    when: { matches: '^(any|bson\.[MD])\(\)$' }
    fills: 0
    reads: request.Document
  - call: fiberContext.{Body,Query,Params,ReqHeader,Cookie}Parser fiberContext.Bind().{All,Body,JSON,XML,Form,Query,URI,Header,Cookie}
    fills: 0
    reads: request.Body
  - { call: fiberContext.Locals, when: { arguments: 2 }, saves: { in: request, under: 0, value: 1 } }
  - { call: fiberContext.Locals, loads: { in: request, under: 0 } }
  - { call: "fiberContext.{JSON,Render} fiber.NewError", passes: nothing }
sinks:
  - { call: "fiberContext.{SendFile,Download}", weakness: path-traversal }
  - { call: fiberContext.SaveFile, argument: 1, weakness: path-traversal }
  - { call: "fiberContext.{Redirect,Location,Redirect().To,Redirect().Status().To}", weakness: open-redirect }
  # The body is plain text unless its type is set.
  - call: fiberContext.{Send,SendString,Write,WriteString,Writef}
    argument: all
    when: { any: [{ test: serves-html }, { mentions: '(^| )(html|MIMETextHTML\w{0,12})( |$)' }] }
    weakness: xss
  - call: fiberContext.Cookie
    when:
      any:
        - { of: 0.Secure, is: [false] }
        - of: 0.Name
          text: "(?i)^(?!.{0,80}[cx]srf).{0,80}(sess|token|auth|jwt)"
          not: { any: [{ of: 0.HTTPOnly, kind: given }, { of: 0.Secure, kind: given }] }
      all: [{ of: 0.Value, kind: given }, { not: { of: 0.Value, is: [""] } }]
    weakness: insecure-cookie
examples:
  xss:
    fires: ["var c *fiber.Ctx\nc.Type(\"html\").SendString(\"<p>\" + c.Query(\"name\"))"]
    quiet: ["var c *fiber.Ctx\nc.SendString(\"<p>\" + c.Query(\"name\"))"]
  open-redirect:
    fires: ["var c fiber.Ctx\nc.Redirect().To(c.Query(\"next\"))"]
  path-traversal:
    fires:
      - |-
        var c *fiber.Ctx
        c.SendFile("/srv/" + c.Query("name"))
      - |-
        var c *fiber.Ctx
        upload, _ := c.FormFile("photo")
        c.SaveFile(upload, "/srv/" + c.FormValue("name"))
  insecure-cookie:
    fires:
      - |-
        var c *fiber.Ctx
        c.Cookie(&fiber.Cookie{Name: "session", Value: newID()})
