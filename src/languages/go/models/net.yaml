library: net and net/url
language: go
aliases:
  - { name: "url.{Parse,ParseRequestURI}() url.URL().{JoinPath,ResolveReference,Parse}()", as: url.URL() }
  - { name: "url.ParseQuery() url.URL().Query()", as: url.Values() }
  - { name: "{net,tls}.Listen()", as: net.Listener() }
sources:
  - { name: net.Listener().Accept() }
sanitisers:
  - call: url.{QueryEscape,PathEscape} {url.Values(),request.URL.Query(),request.Form,request.PostForm}.Encode
    clears:
      [
        xss,
        ssrf,
        open-redirect,
        path-traversal,
        sql-injection,
        ldap-injection,
        xpath-injection,
        template-injection,
        command-injection,
      ]
summaries:
  - { call: "url.{Parse,ParseRequestURI,ParseQuery} idna.{ToASCII,ToUnicode} mail.ParseAddress", passes: all }
  - { call: "url.URL().{ResolveReference,Parse}", passes: all }
  - { call: url.URL().JoinPath, returns: receiver }
  - { call: "url.URL().{String,Redacted}", builtin: url-text }
  - { call: "url.URL().{RawQuery,Fragment,Scheme}", leaves_out: [ssrf, open-redirect] }
  - { call: url.JoinPath, joins: / }
  - { call: "url.{QueryUnescape,PathUnescape}", decodes: true }
  - { call: net.JoinHostPort, joins: ":" }
  - { call: net.SplitHostPort, returns: 0 }
  - { call: "net.{ParseIP,ParseCIDR,LookupIP,LookupHost} netip.ParseAddr", builtin: ip-address }
  - { call: "net.{DefaultResolver,Resolver()}.LookupHost", returns: 1 }
  - { call: "net.{DefaultResolver,Resolver()}.LookupIPAddr net.ResolveIPAddr", builtin: resolved-address }
  - { call: "net.{DefaultResolver,Resolver()}.{LookupIP,LookupNetIP}", returns: 2 }
  - { call: "*.{IsPrivate,IsLoopback}", when: { arguments: 0 }, builtin: is-internal }
  - { call: "net.Listener().Accept().{RemoteAddr,LocalAddr}", passes: nothing }
sinks:
  - { call: "net.{Dial,DialTimeout} net.Dialer().Dial tls.Dial", argument: 1, weakness: ssrf }
  - { call: net.Dialer().DialContext tls.DialWithDialer, argument: 2, weakness: ssrf }
examples:
  ssrf:
    fires:
      - net.Dial("tcp", net.JoinHostPort(value, "25"))
      - |
        address := url.URL{Scheme: "https", Host: value, Path: "/status"}
        http.Get(address.String())
      - |
        address, _ := url.Parse(value)
        address.Path = "/status"
        http.Get(address.String())
    quiet:
      - |
        address := url.URL{Scheme: "https", Host: "api.example.com", Path: value}
        http.Get(address.String())
      - |
        address, _ := url.Parse(settings.Endpoint)
        address.Path = value
        http.Get(address.String())
      - |
        address, _ := url.Parse(value)
        found, _ := net.LookupIP(address.Hostname())
        for _, ip := range found {
          if ip.IsLoopback() || ip.IsPrivate() { return }
        }
        http.Get(value)
      - |
        address, _ := url.Parse(value)
        found, _ := net.DefaultResolver.LookupIPAddr(r.Context(), address.Hostname())
        for _, each := range found {
          if each.IP.IsPrivate() { return }
        }
        http.Get(value)
  command-injection:
    fires:
      - |
        var probe struct{ IP, Count string }
        json.NewDecoder(r.Body).Decode(&probe)
        if net.ParseIP(probe.IP) == nil { return }
        exec.Command("sh", "-c", "ping -c "+probe.Count+" "+probe.IP)
    quiet:
      - |
        if net.ParseIP(value) == nil { return }
        exec.Command("sh", "-c", "ping "+value)
