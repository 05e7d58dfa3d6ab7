library: random
language: python
summaries:
  - call: >-
      random.{random,randint,randrange,choice,choices,sample,getrandbits,randbytes,uniform,gauss,normalvariate}
      random.Random().{random,randint,randrange,choice,choices,getrandbits}
    produces: random
  - { call: "secrets.{token_hex,token_urlsafe,token_bytes,randbelow,compare_digest}", passes: nothing }
examples:
  weak-random:
    fires:
      - |-
        import random
        reset_token = "".join(random.choice(LETTERS) for _ in range(20))
      - |-
        import random
        session["otp"] = str(random.randint(0, 999999))
    quiet:
      - |-
        import random
        delay = random.random()
      - |-
        import random
        token = random.SystemRandom().getrandbits(128)
      - |-
        import secrets
        token = secrets.token_hex(16)
