library: net/http
language: go
aliases:
  - { name: http.Request(), as: request }
  - { name: http.ResponseWriter(), as: response }
sources:
  - name: request.{FormValue,PostFormValue,PathValue,Cookie,FormFile,Referer,UserAgent,BasicAuth}() request.URL.Query() request.{Form,PostForm,Header} mux.Vars() httprouter.Params().ByName()
    many: true
  - { name: request.Body request.URL.RawQuery chi.URLParam() }
  - { name: request.URL.Path, except: [open-redirect, ssrf, path-traversal] }
sinks:
  - { call: http.ServeFile, argument: 2, weakness: path-traversal }
  - { call: "{http,http.Client(),http.DefaultClient}.{Get,Post,Head,PostForm}", weakness: ssrf }
  - { call: http.NewRequest, argument: 1, weakness: ssrf }
  - { call: http.NewRequestWithContext, argument: 2, weakness: ssrf }
  - call: fmt.Fprintf
    argument: [1...]
    as: format
    when: { matches: ^response$, any: [{ of: 1, kind: markup }, { of: 2, kind: markup }, { test: serves-html }] }
    weakness: xss
  - call: fmt.{Fprint,Fprintln} io.WriteString
    argument: all
    when: { matches: ^response$, any: [{ of: 1, kind: markup }, { of: 2, kind: markup }, { test: serves-html }] }
    weakness: xss
  - { call: response.Write, when: { any: [{ kind: markup }, { test: serves-html }] }, weakness: xss }
  - { call: http.Redirect, argument: 2, weakness: open-redirect }
examples:
  ssrf:
    fires: [http.Get(value)]
    quiet: ['http.Get("https://api.example.com/users/" + value)']
  xss:
    fires: ['fmt.Fprintf(w, "<h1>%s</h1>", value)', 'w.Write([]byte("<p>" + value))']
    quiet: ['fmt.Fprintf(w, "<h1>%s</h1>", html.EscapeString(value))', 'fmt.Fprintf(os.Stderr, "<h1>%s</h1>", value)']
  open-redirect:
    fires: ["http.Redirect(w, r, value, http.StatusFound)"]
    quiet: ['http.Redirect(w, r, "/items/"+value, http.StatusFound)']
