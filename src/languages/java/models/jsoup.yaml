library: jsoup
language: java
sinks:
  - { call: Jsoup.connect, weakness: ssrf }
sanitisers:
  - { call: Jsoup.clean, clears: [xss] }
examples:
  ssrf:
    fires:
      - Jsoup.connect(value).get();
    quiet:
      - Jsoup.connect("https://example.com/" + value).get();
