library: requests
language: python
aliases:
  - name: >-
      {requests,requests.sessions}.{Session,session}() requests_cache.CachedSession() cloudscraper.create_scraper()
      curl_cffi.requests
    as: requests
  - { name: "requests.{get,post,put,patch,delete,request,send}()", as: http.reply }
sinks:
  - { call: "requests.{get,post,put,patch,delete,head,options}", argument: 0|url, weakness: ssrf }
  - { call: "requests.{request,Request}", argument: 1|url, weakness: ssrf }
  # A session that was handed in without a type shows by its options what it is.
  - call: "$*.{get,post,put,patch,delete,head}"
    when:
      spelled: '(?i)(session|http|http_?client)\.\w+$'
      any:
        - { of: timeout, kind: given }
        - { of: headers, kind: given }
        - { of: allow_redirects|follow_redirects, kind: given }
    argument: url|0
    weakness: ssrf
  - call: "requests.{get,post,put,patch,delete,head,options,request,send}"
    when: { of: verify, is: [false] }
    weakness: tls-unverified
  - { call: "requests.verify=", when: { is: [false] }, weakness: tls-unverified }
summaries:
  - { call: "requests.{get,post}", builtin: fetch }
examples:
  ssrf:
    fires:
      - |-
        import requests
        requests.get(value)
      - |-
        import requests
        requests.get(**{"url": value})
      - |-
        import requests
        requests.Session().send(requests.Request("GET", value).prepare())
      - |-
        def fetch(session):
            session.get(value, timeout=5)
    quiet:
      - |-
        import requests
        requests.get(f"https://api.example.com/users/{value}")
      - |-
        import requests
        call = {"url": HOOK_URL, "data": value}
        requests.post(**call)
      - |-
        import requests
        requests.post(HOOK_URL, json={"text": value})
      - |-
        import requests
        from urllib.parse import urlparse
        if urlparse(value).hostname in ALLOWED_HOSTS:
            requests.get(value)
      - |-
        def look_up(session):
            session.get(value)
  tls-unverified:
    fires:
      - |-
        import requests
        requests.get(URL, verify=False)
      - |-
        import requests
        client = requests.Session()
        client.verify = False
    quiet:
      - |-
        import requests
        requests.get(URL, verify=ca_path)
      - |-
        form.save(verify=False)
      - |-
        # requests.get(URL, verify=False)
