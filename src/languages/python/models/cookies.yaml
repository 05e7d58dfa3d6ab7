library: cookies
language: python
sinks:
  - call: "*.{set_cookie,set_signed_cookie}"
    when:
      any:
        - { of: secure, is: [false] }
        - all:
            - { of: 0|key, text: "(?i)sess|token|auth|jwt|^sid$" }
            - not: { any: [{ of: 0|key, text: "(?i)[cx]srf" }, { of: "**", kind: given }] }
            - any: [{ not: { of: secure, kind: given } }, { of: httponly, is: [false] }]
    weakness: insecure-cookie
  - call: "*.config.{SESSION_COOKIE_SECURE=,SESSION_COOKIE_HTTPONLY=} module.SESSION_COOKIE_HTTPONLY="
    when: { is: [false] }
    weakness: insecure-cookie
examples:
  insecure-cookie:
    fires:
      - |-
        response.set_cookie("cart", "1", secure=False)
      - |-
        response.set_cookie("session_id", new_id())
    quiet:
      - |-
        response.set_cookie("session_id", new_id(), secure=True, httponly=True)
      - |-
        response.set_cookie("theme", "dark")
