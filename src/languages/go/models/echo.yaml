library: Echo
language: go
aliases:
  - { name: echo.Context(), as: echoContext }
  - { name: echoContext.Request(), as: request }
  - { name: echoContext.Response() response.Writer, as: response }
  - { name: echoContext.FormFile(), as: multipart.FileHeader() }
  - { name: echoContext.MultipartForm(), as: multipart.Form() }
sources:
  - name: echoContext.{Param,ParamValues,PathParam,QueryParam,QueryParams,QueryString,FormValue,FormParams,Cookie,Cookies}()
    many: true
summaries:
  - { call: echoContext.Bind, when: { matches: '^(any|bson\.[MD])\(\)$' }, fills: 0, reads: request.Document }
  - { call: echoContext.Bind, fills: 0, reads: request.Body }
  - {
      call: "echo.DefaultBinder().{BindBody,BindQueryParams,BindPathParams,BindHeaders}",
      fills: 1,
      reads: request.Body,
    }
  - { call: echoContext.Set, saves: { in: request, under: 0, value: 1 } }
  - { call: echoContext.Get, loads: { in: request, under: 0 } }
  - { call: "echoContext.{JSON,String,Render,XML} echo.NewHTTPError", passes: nothing }
sinks:
  - { call: "echoContext.{File,Attachment,Inline}", weakness: path-traversal }
  - { call: "echoContext.{HTML,HTMLBlob}", argument: 1, weakness: xss }
  - { call: "echoContext.{Blob,Stream}", argument: 2, when: { of: 1, matches: (?i)html }, weakness: xss }
  - { call: echoContext.Redirect, argument: 1, weakness: open-redirect }
  - call: echoContext.SetCookie
    when:
      any:
        - { of: 0.Secure, is: [false] }
        - of: 0.Name
          text: "(?i)^(?!.{0,80}[cx]srf).{0,80}(sess|token|auth|jwt)"
          not: { any: [{ of: 0.HttpOnly, kind: given }, { of: 0.Secure, kind: given }] }
      all: [{ of: 0.Value, kind: given }, { not: { of: 0.Value, is: [""] } }]
    weakness: insecure-cookie
examples:
  xss:
    fires: ["var c echo.Context\nc.HTML(200, \"<p>\"+c.QueryParam(\"name\"))"]
    quiet: ["var c echo.Context\nc.String(200, \"<p>\"+c.QueryParam(\"name\"))"]
  insecure-cookie:
    fires:
      - |
        var c echo.Context
        cookie := new(http.Cookie)
        cookie.Name = "session"
        cookie.Value = newID()
        c.SetCookie(cookie)
  path-traversal:
    fires:
      - |-
        var c echo.Context
        c.File("/srv/" + c.QueryParam("name"))
  open-redirect:
    fires:
      - |-
        var c echo.Context
        c.Redirect(302, c.QueryParam("next"))
