library: urllib3
language: python
aliases:
  - { name: "urllib3.{PoolManager,ProxyManager}()", as: urllib3 }
  - { name: "urllib3.{request,urlopen}()", as: http.reply }
sinks:
  - { call: "urllib3.{request,urlopen}", argument: 1|url, weakness: ssrf }
  - call: "urllib3.{connection_from_url,HTTPConnectionPool,HTTPSConnectionPool} httplib2.Http().request"
    weakness: ssrf
  - call: "urllib3.{PoolManager,ProxyManager,HTTPSConnectionPool}"
    when: { of: cert_reqs, matches: CERT_NONE$ }
    weakness: tls-unverified
summaries:
  - { call: "urllib3.util.parse_url", passes: all }
examples:
  ssrf:
    fires:
      - |-
        import urllib3
        urllib3.PoolManager().request("GET", value)
    quiet:
      - |-
        import urllib3
        urllib3.PoolManager().request("GET", STATUS_URL, fields={"q": value})
  tls-unverified:
    fires:
      - |-
        import urllib3
        urllib3.PoolManager(cert_reqs="CERT_NONE")
