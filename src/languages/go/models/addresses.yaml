# Lookups, and clients that test the address which they connect to.
library: addresses
language: go
summaries:
  - call: "net.{LookupIP,LookupHost,ResolveIPAddr,ResolveTCPAddr} *.{LookupIPAddr,LookupNetIP} net.*.{LookupIP,LookupHost}"
    builtin: looks-up-host
  - call: "*.{Control,ControlContext,Dial,DialContext,Transport}= *.SetTransport resty.NewWithClient"
    when: { test: takes-guard }
    marks: guarded
  - { call: safeurl.Client ssrf.New, marks: guarded }
examples:
  ssrf:
    fires:
      - |
        client := &http.Client{Transport: &http.Transport{DialContext: (&net.Dialer{Timeout: wait}).DialContext}}
        client.Get(value)
    quiet:
      - |
        dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
          if parse(address).IsPrivate() { return errRefused }
          return nil
        }}
        request, _ := http.NewRequest("GET", value, nil)
        client := &http.Client{Transport: &http.Transport{DialContext: dialer.DialContext}}
        client.Do(request)
