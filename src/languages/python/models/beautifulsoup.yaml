library: beautifulsoup
language: python
summaries:
  - { call: bs4.BeautifulSoup, passes: part, from: 0|markup }
  - call: "bs4.*.{find,find_all,findAll,find_next,select,select_one,get_text,prettify}"
    passes: part
    from: receiver
examples:
  ssrf:
    fires:
      - |-
        import requests
        from bs4 import BeautifulSoup
        requests.get(BeautifulSoup(request.data, "html.parser").find("img")["src"])
    quiet:
      - |-
        import requests
        from bs4 import BeautifulSoup
        requests.get(BeautifulSoup(PAGE, "html.parser").find(id=value)["src"])
