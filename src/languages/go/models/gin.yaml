library: Gin
language: go
aliases:
  - { name: gin.Context() ginContext.Copy(), as: ginContext }
  - { name: ginContext.Request, as: request }
  - { name: ginContext.Writer gin.ResponseWriter(), as: response }
  - { name: ginContext.FormFile(), as: multipart.FileHeader() }
  - { name: ginContext.MultipartForm(), as: multipart.Form() }
sources:
  - name: >-
      ginContext.{,Get}{Query,PostForm}{,Array,Map}() ginContext.{DefaultQuery,DefaultPostForm,Param,GetHeader,Cookie,GetRawData}()
      ginContext.Params.{ByName,Get}()
    many: true
summaries:
  - call: ginContext.{Bind,ShouldBind}{,JSON} ginContext.ShouldBindBodyWith{,JSON}
    when: { matches: '^(any|bson\.[MD])\(\)$' }
    fills: 0
    reads: request.Document
  - call: ginContext.{Bind,ShouldBind}{,JSON,XML,YAML,TOML,Query,Uri,Header,With} ginContext.{MustBindWith,ShouldBindBodyWith,ShouldBindBodyWithJSON}
    fills: 0
    reads: request.Body
  - { call: ginContext.Set, saves: { in: request, under: 0, value: 1 } }
  - {
      call: "ginContext.{Get,MustGet,GetString,GetStringSlice,GetStringMap,GetStringMapString}",
      loads: { in: request, under: 0 },
    }
sinks:
  - { call: "ginContext.{File,FileAttachment}", weakness: path-traversal }
  - { call: ginContext.SaveUploadedFile, argument: 1, weakness: path-traversal }
  - { call: ginContext.Data, argument: 2, when: { of: 1, matches: (?i)html }, weakness: xss }
  - {
      call: ginContext.String,
      argument: [1...],
      as: format,
      when: { test: serves-html, mentions: Content-Type },
      weakness: xss,
    }
  - { call: ginContext.Redirect, argument: 1, weakness: open-redirect }
  - { call: ginContext.Header, argument: 1, when: { text: "(?i)^location$" }, weakness: open-redirect }
  - call: ginContext.SetCookie
    when: { test: names-login-cookie, any: [{ of: 5, is: [false] }, { of: 6, is: [false] }], not: { of: 1, is: [""] } }
    weakness: insecure-cookie
examples:
  sql-injection:
    fires:
      - |
        --- page.go
        package app
        import "github.com/gin-gonic/gin"
        type Store struct{}
        func (s *Store) find(name string) { s.db.Raw("SELECT * FROM t WHERE a = " + name) }
        func show(c *gin.Context, s *Store) { s.find(c.Query("name")) }
    quiet:
      - |
        var c *gin.Context
        var page struct { Sort string `form:"sort" binding:"required,oneof=name age"` }
        c.ShouldBindQuery(&page)
        db.Order(page.Sort)
  nosql-injection:
    fires:
      - |
        var c *gin.Context
        var users *mongo.Collection
        var filter bson.M
        c.ShouldBindJSON(&filter)
        users.Find(c, filter)
  path-traversal:
    fires:
      - |
        var c *gin.Context
        file, err := c.FormFile("photo")
        if err != nil { return }
        c.SaveUploadedFile(file, "/srv/"+file.Filename)
  xss:
    fires:
      - |-
        var c *gin.Context
        c.Data(200, "text/html", []byte("<p>"+c.Query("name")))
      - |-
        var c *gin.Context
        c.Header("Content-Type", "text/html")
        c.String(200, "<p>%s</p>", c.Query("name"))
    quiet:
      - |
        var c *gin.Context
        c.HTML(200, "page.html", gin.H{"name": c.Query("name")})
        c.String(200, "<b>%s</b>", c.Query("name"))
  insecure-cookie:
    fires: ["var c *gin.Context\nc.SetCookie(\"token\", newID(), 3600, \"/\", \"\", false, true)"]
    quiet: ["var c *gin.Context\nc.SetCookie(\"token\", \"\", -1, \"/\", \"\", false, true)"]
  open-redirect:
    fires:
      - |-
        var c *gin.Context
        c.Redirect(302, c.Query("next"))
      - |-
        var c *gin.Context
        c.Header("Location", c.Query("next"))
