library: ssl
language: python
sinks:
  - call: "ssl._create_unverified_context ssl._create_default_https_context="
    when: { any: [{ arguments: 0 }, { matches: unverified }] }
    weakness: tls-unverified
  - { call: "*.verify_mode=", when: { matches: CERT_NONE$ }, weakness: tls-unverified }
examples:
  tls-unverified:
    fires:
      - |-
        import ssl
        ssl._create_unverified_context()
      - |-
        import ssl
        context = ssl.create_default_context()
        context.verify_mode = ssl.CERT_NONE
    quiet:
      - |-
        import ssl
        context = ssl.create_default_context()
        context.verify_mode = ssl.CERT_REQUIRED
