library: gin
language: go
aliases:
  - { name: "{gin,echo}.Context() fiber.Ctx()", as: web }
  - { name: "web.{Request,Request()}", as: request }
  - { name: web.Writer, as: response }
sources:
  - name: web.{Query,GetQuery,QueryArray,GetPostForm,DefaultQuery,Param,Params,PostForm,DefaultPostForm,GetHeader,QueryParam,FormValue,Cookie,FormFile}()
    many: true
summaries:
  - call: web.{Bind,BindJSON,ShouldBind,ShouldBindJSON,ShouldBindQuery,ShouldBindUri,BindQuery,BodyParser,QueryParser}
    fills: 0
    reads: request.Body
sinks:
  - { call: "web.{File,FileAttachment,Attachment,SendFile}", weakness: path-traversal }
  - { call: "web.{SaveUploadedFile,SaveFile}", argument: 1, weakness: path-traversal }
  - { call: web.Data, argument: 2, when: { of: 1, matches: html }, weakness: xss }
  - { call: web.HTML, argument: 1, when: { arguments: 2 }, weakness: xss }
  - { call: web.Redirect, argument: all, weakness: open-redirect }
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
        --- page.go
        package app
        func show(c *gin.Context) { db.Raw("SELECT * FROM t WHERE a = ?", c.Query("name")) }
