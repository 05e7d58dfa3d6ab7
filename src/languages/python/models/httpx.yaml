library: httpx
language: python
aliases:
  - { name: "httpx.{Client,AsyncClient}()", as: httpx }
  - { name: "httpx.{get,post,put,patch,delete,request,send,stream}()", as: http.reply }
sinks:
  - { call: "httpx.{get,post,put,patch,delete,head,options}", argument: 0|url, weakness: ssrf }
  - { call: "httpx.{request,stream,build_request,Request}", argument: 1|url, weakness: ssrf }
  - { call: "httpx.{Client,AsyncClient}", argument: base_url, weakness: ssrf }
  - call: "httpx.{get,post,put,patch,delete,head,options,request,stream,Client,AsyncClient,HTTPTransport,AsyncHTTPTransport}"
    when: { of: verify, is: [false] }
    weakness: tls-unverified
summaries:
  - { call: "httpx.{get,post}", builtin: fetch }
  - { call: "{httpx,yarl}.URL", passes: all, from: 0|url }
examples:
  ssrf:
    fires:
      - |-
        import httpx
        with httpx.Client() as client:
            client.get(f"https://{value}/status")
      - |-
        import httpx
        client = httpx.AsyncClient()
        client.send(client.build_request("GET", httpx.URL(value)))
    quiet:
      - |-
        import httpx
        httpx.stream("GET", "https://api.example.com/search", params={"q": value})
  tls-unverified:
    fires:
      - |-
        import httpx
        httpx.Client(verify=False)
