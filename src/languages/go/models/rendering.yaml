library: the templates of web frameworks
language: go
renders:
  - { call: "template.Template().ExecuteTemplate $*.ExecuteTemplate", template: 1, context: 2 }
  - {
      call: template.Template().Execute,
      when: { not: &inline { of: receiver, text: '\{\{' } },
      template: receiver,
      context: 1,
    }
  - { call: template.Template().Execute, when: *inline, text: receiver, context: 1 }
  # What text/template writes straight to a page is a sink of its own.
  - call: text/template.Template().ExecuteTemplate
    when: { matches: ^response$, not: { any: [{ of: receiver, marked: page }, { test: serves-html }] } }
    template: 1
    context: 2
    escaping: never
    gives: text
  - { call: "ginContext.HTML echoContext.Render", template: 1, context: 2 }
  - { call: "fiberContext.Render irisContext.View", template: 0, context: 1 }
  - { call: macaronContext.HTML, template: 1, context: 2|receiver.Data }
  - { call: "beegoController.{TplName,TplNames}=", template: 0, context: receiver.Data }
  - { call: "render.{Render,New}().HTML", template: -2, context: -1 }
examples:
  xss:
    fires:
      - |
        --- page.go
        package app
        import ("html/template"; "github.com/gin-gonic/gin")
        var helpers = template.FuncMap{"trusted": func(text string) template.HTML { return template.HTML(text) }}
        func find(c *gin.Context) { c.HTML(200, "find.tmpl", gin.H{"Term": c.Query("q")}) }
        --- templates/find.tmpl
        <p>{{ .Term | trusted }}</p>
      - |
        --- page.go
        package app
        import "github.com/astaxie/beego"
        type Find struct { beego.Controller }
        func (c *Find) Get() {
          c.Data["Term"] = c.GetString("q")
          c.TplName = "find.tpl"
        }
        --- views/find.tpl
        <p>{{str2html .Term}}</p>
    quiet:
      - |
        --- page.go
        package app
        import "github.com/gin-gonic/gin"
        func find(c *gin.Context) { c.HTML(200, "find.tmpl", gin.H{"Term": c.Query("q")}) }
        --- templates/find.tmpl
        <a href="{{ .Term }}" onclick="find({{ .Term }})">{{ .Term }}</a>
