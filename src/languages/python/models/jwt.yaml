library: jwt
language: python
sinks:
  - call: "{jwt,jose.jwt}.decode"
    when:
      any:
        # A function may read the issuer first, to pick the key with which it then verifies the token.
        - { of: options.verify_signature, is: [false], not: { test: also-verifies-token } }
        - { of: verify, is: [false] }
        - { test: allows-no-algorithm }
    weakness: jwt-unverified
summaries:
  # The claims of a token that was verified are the signer's own.
  - { call: "{jwt,jose.jwt}.{encode,decode}", passes: nothing }
  - { call: "{jwt,jose.jwt}.{get_unverified_header,get_unverified_claims}", passes: part, from: 0 }
examples:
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
      - |-
        import jwt
        issuer = jwt.decode(value, options={"verify_signature": False})["iss"]
        jwt.decode(value, KEYS[issuer], algorithms=["RS256"])
  path-traversal:
    fires:
      - |-
        import jwt
        open("/srv/keys/" + jwt.get_unverified_header(value)["kid"])
