library: fasthttp and Hertz
language: go
aliases:
  - { name: "fasthttp.RequestCtx() hertz.RequestContext()", as: fasthttpContext }
  - { name: fasthttpContext.FormFile(), as: multipart.FileHeader() }
  - { name: fasthttpContext.MultipartForm(), as: multipart.Form() }
  - { name: fasthttp.AcquireRequest(), as: fasthttp.Request() }
sources:
  - name: >-
      fasthttpContext.{FormValue,PostBody,UserAgent,Referer,Query,DefaultQuery,Param,PostForm,GetHeader,Cookie,Body}()
      fasthttpContext.{QueryArgs(),PostArgs(),URI().QueryArgs(),Request.Header}.{Peek,PeekBytes,PeekMulti,Cookie}()
      fasthttpContext.Request.Body()
    many: true
  - { name: "fasthttpContext.{Path,RequestURI}()", except: [open-redirect, ssrf, argument-injection, path-traversal] }
summaries:
  - { call: "fasthttpContext.{Bind,BindAndValidate,BindJSON,BindQuery,BindForm}", fills: 0, reads: request.Body }
sinks:
  - { call: "fasthttpContext.{SendFile,File,FileAttachment}", weakness: path-traversal }
  - {
      call: "fasthttp.{ServeFile,SaveMultipartFile} fasthttpContext.SaveUploadedFile",
      argument: 1,
      weakness: path-traversal,
    }
  - { call: fasthttpContext.Redirect, argument: all, weakness: open-redirect }
  - { call: "fasthttpContext.{Write,WriteString,SetBody,SetBodyString}", when: { test: serves-html }, weakness: xss }
  - { call: "{fasthttp,fasthttp.Client()}.{Get,GetTimeout,Post}", argument: 1, weakness: ssrf }
  - { call: "fasthttp.Request().{SetRequestURI,SetHost}", weakness: ssrf }
examples:
  path-traversal:
    fires: ["var c *fasthttp.RequestCtx\nc.SendFile(\"/srv/\" + string(c.QueryArgs().Peek(\"name\")))"]
    quiet: ["var c *fasthttp.RequestCtx\nc.SendFile(\"/srv\" + string(c.Path()))"]
  ssrf:
    fires: [fasthttp.AcquireRequest().SetRequestURI(value)]
  open-redirect:
    fires:
      - |-
        var c *fasthttp.RequestCtx
        c.Redirect(string(c.QueryArgs().Peek("next")), 302)
  xss:
    fires:
      - |-
        var c *fasthttp.RequestCtx
        c.SetContentType("text/html")
        c.WriteString("<p>" + string(c.QueryArgs().Peek("name")))
