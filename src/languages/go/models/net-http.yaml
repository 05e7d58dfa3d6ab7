library: net/http
language: go
aliases:
  - { name: "http.Request() request.{WithContext,Clone}()", as: request }
  - { name: http.ResponseWriter(), as: response }
  - { name: request.Context(), as: context.Context() }
  - {
      name: "http.DefaultClient oauth2.{NewClient(),Config().Client()} cleanhttp.{DefaultClient,DefaultPooledClient}()",
      as: http.Client(),
    }
  - { name: http.Response(), as: reply }
sources:
  - name: >-
      request.{FormValue,PostFormValue,PathValue,Cookie,Cookies,Referer,UserAgent}() request.BasicAuth.{first,second}()
      request.URL.Query() request.{Form,PostForm,Header,Body}
    many: true
  # A body that is decoded into a map may hold objects where text was expected.
  - { name: request.Document, many: true, structured: true }
  - { name: request.URL.RawQuery }
  - { name: "request.URL.{Path,RawPath,EscapedPath()}", except: [open-redirect, ssrf, argument-injection] }
  - name: request.RequestURI request.URL.{String,RequestURI}()
    except: [open-redirect, ssrf, argument-injection, path-traversal]
  # A service that the program chose may say where to go next. A page at an address that input chose may not.
  - { name: reply.Body, origin: content, many: true, except: [ssrf, open-redirect, path-traversal, argument-injection] }
  - { name: "fetchedPage.{Body,Header}", origin: content, many: true }
summaries:
  - { call: "{http,http.ServeMux(),http.NewServeMux()}.{Handle,HandleFunc}", registers: true }
  - { call: request.BasicAuth, builtin: each-result }
  - { call: http.HandlerFunc http.CanonicalHeaderKey, returns: 0 }
  - { call: http.MaxBytesReader, returns: 1 }
  # An outgoing request stands for its address.
  - { call: "{http,retryablehttp}.NewRequest", returns: 1 }
  - { call: "{http,retryablehttp}.NewRequestWithContext", returns: 2 }
  - { call: "{http,http.Client()}.{Get,Head,Post,PostForm} http.Client().Do", builtin: reply }
  - { call: "*.Do", when: { arguments: 1, spelled: "(?i)http_?client" }, builtin: reply }
  - { call: "http.{DetectContentType,StatusText,StripPrefix,FileServer}", passes: nothing }
sinks:
  - { call: http.ServeFile, picks: served-file, weakness: path-traversal }
  - { call: http.Dir, weakness: path-traversal }
  - { call: "{http,http.Client()}.{Get,Post,Head,PostForm}", weakness: ssrf }
  - { call: "*.{Get,Post,Head,PostForm}", when: { spelled: '(?i)http_?client\.\w{3,9}$' }, weakness: ssrf }
  - { call: "{http,retryablehttp}.NewRequest", argument: 1, weakness: ssrf }
  - { call: "{http,retryablehttp}.NewRequestWithContext", argument: 2, weakness: ssrf }
  - { call: httputil.NewSingleHostReverseProxy httputil.ProxyRequest().SetURL request.URL.Host=, weakness: ssrf }
  # A response with no declared type is a page only if it looks like one.
  - call: fmt.Fprintf
    argument: [1...]
    as: format
    when: &writes-page
      matches: ^response$
      any: [{ of: 1, kind: markup }, { of: 2, kind: markup }, { test: serves-html }]
    weakness: xss
  - { call: "fmt.{Fprint,Fprintln} io.WriteString", argument: [1...], when: *writes-page, weakness: xss }
  - { call: "response.{Write,WriteString}", when: { any: [{ kind: markup }, { test: serves-html }] }, weakness: xss }
  # And so whoever writes its first bytes can make it one.
  - call: fmt.{Fprint,Fprintln,Fprintf} io.WriteString
    argument: [1, 2]
    when:
      all: [{ matches: ^response$ }, { of: 1, text: '^(\x00|%[sv])' }]
      <<: &untyped { test: from-request, not: { mentions: "(?i)header|content-?type" } }
    weakness: xss
  - { call: "response.{Write,WriteString}", when: { text: '^\x00', <<: *untyped }, weakness: xss }
  - { call: http.Redirect, argument: 2, weakness: open-redirect }
  - { call: http.RedirectHandler, weakness: open-redirect }
  - { call: "response.Header().{Set,Add}", argument: 1, when: { text: "(?i)^location$" }, weakness: open-redirect }
  - call: http.SetCookie
    when:
      any:
        - { of: 1.Secure, is: [false] }
        - of: 1.Name
          text: "(?i)^(?!.{0,80}[cx]srf).{0,80}(sess|token|auth|jwt)"
          not: { any: [{ of: 1.HttpOnly, kind: given }, { of: 1.Secure, kind: given }] }
      # A cookie with no value is one that is being deleted.
      all: [{ of: 1.Value, kind: given }, { not: { of: 1.Value, is: [""] } }]
    weakness: insecure-cookie
examples:
  ssrf:
    fires:
      - http.Get(value)
      - |
        target, _ := url.Parse(value)
        httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
    quiet:
      - http.Get("https://api.example.com/users/" + value)
      - http.Get("https://api.example.com" + r.URL.Path)
      - |
        answer, _ := http.Get("https://api.example.com/items")
        var page struct{ Next string }
        json.NewDecoder(answer.Body).Decode(&page)
        http.Get(page.Next)
  path-traversal:
    fires: ['http.ServeFile(w, r, "/srv/"+value)', 'os.ReadFile(filepath.Join("/srv", r.URL.Path))']
    quiet: ['http.ServeFile(w, r, filepath.Join("/srv", r.URL.Path))']
  sql-injection:
    fires:
      - |
        _, password, _ := r.BasicAuth()
        db.Query("SELECT * FROM users WHERE password = '" + password + "'")
      - |
        answer, _ := http.Get("https://feeds.example.com/news")
        title, _ := io.ReadAll(answer.Body)
        db.Exec("INSERT INTO news VALUES ('" + string(title) + "')")
  xss:
    fires: ['fmt.Fprintf(w, "<h1>%s</h1>", value)', 'w.Write([]byte("<p>" + value))', "fmt.Fprint(w, value)"]
    quiet:
      - |
        w.Header().Set("Content-Type", "text/plain")
        w.Write([]byte(value))
      - fmt.Fprintf(w, "<h1>%s</h1>", html.EscapeString(value))
      - fmt.Fprintf(os.Stderr, "<h1>%s</h1>", value)
      - fmt.Fprintf(w, "Hello, %s", value)
  open-redirect:
    fires: ["http.Redirect(w, r, value, http.StatusFound)", 'w.Header().Set("Location", value)']
    quiet:
      - http.Redirect(w, r, "/items/"+value, http.StatusFound)
      - http.Redirect(w, r, "https://"+r.Host+r.URL.RequestURI(), http.StatusFound)
  insecure-cookie:
    fires:
      - 'http.SetCookie(w, &http.Cookie{Name: "session", Value: newID()})'
      - 'http.SetCookie(w, &http.Cookie{Name: "cart", Value: "1", Secure: false})'
    quiet:
      - 'http.SetCookie(w, &http.Cookie{Name: "session", Value: newID(), Secure: true, HttpOnly: true})'
      - 'http.SetCookie(w, &http.Cookie{Name: "session", Value: "", MaxAge: -1})'
      - 'http.SetCookie(w, &http.Cookie{Name: "theme", Value: "dark"})'
