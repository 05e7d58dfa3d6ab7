library: html, html/template and text/template
language: go
aliases:
  - name: template.{New,Must,ParseFiles,ParseGlob,ParseFS}() template.Template().{New,Funcs,Delims,Option,Parse,ParseFiles,ParseGlob,ParseFS,Clone,Lookup}()
    as: template.Template()
  - name: >-
      text/template.{New,Must,ParseFiles,ParseGlob,ParseFS}()
      text/template.Template().{New,Funcs,Delims,Option,Parse,ParseFiles,ParseGlob,ParseFS,Clone,Lookup}()
    as: text/template.Template()
sanitisers:
  - call: html.EscapeString {template,text/template}.{HTMLEscapeString,HTMLEscaper,JSEscapeString,JSEscaper,URLQueryEscaper}
    clears: [xss]
summaries:
  - { call: html.UnescapeString, decodes: true }
  - { call: "{template,text/template}.Must", returns: 0 }
  - { call: text/template.Template().Parse, when: { kind: markup }, marks: page }
  - {
      call: "text/template{,.Template()}.{ParseFiles,ParseGlob,ParseFS}",
      when: { of: -1, text: '\.(go)?html?$' },
      marks: page,
    }
  # A template keeps the names of its files, or its text, for the call that fills it.
  - { call: "{template,text/template}{,.Template()}.{ParseFiles,ParseFS}", joins: " " }
  - { call: "{template,text/template}.Template().{Parse,Lookup}", passes: part, from: 0 }
  - { call: "text/template.Template().{Execute,ExecuteTemplate}", when: { test: to-buffer }, fills: 0 }
  - { call: "template.Template().{Execute,ExecuteTemplate} {template,text/template}.New", passes: nothing }
sinks:
  - { call: "{template,text/template}.Template().Parse", weakness: template-injection }
  - { call: "{template,text/template}.{ParseFiles,ParseGlob}", argument: all, weakness: path-traversal }
  - { call: "template.{HTML,HTMLAttr,JS,JSStr}", weakness: xss }
  - call: text/template.Template().{Execute,ExecuteTemplate}
    argument: -1
    when: { matches: ^response$, any: [{ of: receiver, marked: page }, { test: serves-html }] }
    weakness: xss
examples:
  template-injection:
    fires: ['template.New("page").Funcs(helpers).Parse("<p>" + value + "</p>")']
    quiet:
      - |
        page, _ := template.New("page").Parse("<p>{{.}}</p>")
        page.Execute(w, value)
  xss:
    fires:
      - page.Execute(w, template.HTML(value))
      - |
        --- page.go
        package app
        import ("net/http"; "text/template")
        var page = template.Must(template.New("page").Parse("<p>{{.}}</p>"))
        func view(w http.ResponseWriter, r *http.Request) { page.Execute(w, r.FormValue("q")) }
    quiet:
      - |
        data, _ := json.Marshal(value)
        page.Execute(w, template.JS(data))
      - |
        --- page.go
        package app
        import ("net/http"; "text/template")
        var note = template.Must(template.New("note").Parse("Hello, {{.}}"))
        func view(w http.ResponseWriter, r *http.Request) { note.Execute(w, r.FormValue("q")) }
  path-traversal:
    fires:
      - template.ParseFiles("layout.html", "views/"+value)
