# Lookups, and clients that test the address which they connect to.
library: addresses
language: python
summaries:
  - call: "socket.{gethostbyname,gethostbyname_ex} *.getaddrinfo dns.{resolver,asyncresolver}.resolve"
    builtin: looks-up-host
  - call: "*.mount aiohttp.{TCPConnector,ClientSession} httpx.{Client,AsyncClient} urllib.request.build_opener"
    when: { test: takes-guard }
    marks: guarded
  - { call: "advocate.ValidatingHTTPAdapter safehttpx.AsyncSecureTransport", marks: guarded }
examples:
  ssrf:
    fires:
      - |-
        import requests, socket
        print(socket.gethostbyname(value))
        requests.get("http://" + value)
    quiet:
      - |-
        import ipaddress, requests, socket
        if ipaddress.ip_address(socket.gethostbyname(value)).is_private:
            abort(400)
        requests.get("http://" + value)
