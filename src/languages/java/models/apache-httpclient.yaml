library: apache-httpclient
language: java
sinks:
  - { call: HttpGet HttpPost, weakness: ssrf }
examples:
  ssrf:
    fires:
      - new HttpGet(value);
    quiet:
      - new HttpGet("https://example.com/" + value);
