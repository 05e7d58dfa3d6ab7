library: jsoup
language: java
sinks:
  - { call: Jsoup.connect, weakness: ssrf }
sanitisers:
  - { call: Jsoup.clean Entities.escape, clears: [xss] }
checks:
  - { call: Jsoup.isValid, tests: [xss] }
examples:
  ssrf:
    fires:
      - Jsoup.connect(value).get();
    quiet:
      - Jsoup.connect("https://example.com/" + value).get();
      - response.getWriter().print(Jsoup.clean(value, Safelist.basic()));
