library: jwt
language: python
sinks:
  - call: "{jwt,jose.jwt}.decode"
    when:
      any:
        - { of: options.verify_signature, is: [false] }
        - { of: verify, is: [false] }
        - { test: allows-no-algorithm }
    weakness: jwt-unverified
summaries:
  # The claims of a token that was verified are the signer's own.
  - { call: "{jwt,jose.jwt}.{encode,decode}", passes: nothing }
  - { call: "{jwt,jose.jwt}.{get_unverified_header,get_unverified_claims}", passes: part, from: 0 }
examples:
  path-traversal:
    fires:
      - |-
        import jwt
        open("/srv/keys/" + jwt.get_unverified_header(value)["kid"])
  jwt-unverified:
    fires:
      - |-
        import jwt
        jwt.decode(value, options={"verify_signature": False})
      - |-
        import jwt
        jwt.decode(value, KEY, algorithms=["HS256", "none"])
    quiet:
      - |-
        import jwt
        jwt.decode(value, KEY, algorithms=["HS256"])
      - |-
        import jwt
        jwt.decode(value, KEY, algorithms=["HS256"], options={"verify_aud": False})
