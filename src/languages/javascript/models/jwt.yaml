# jsonwebtoken, jose and jwt-simple.
library: jwt
language: javascript
sinks:
  - { call: jsonwebtoken.verify, when: { test: allows-no-algorithm }, weakness: jwt-unverified }
  - { call: jsonwebtoken.decode jose.decodeJwt, when: { test: trusts-token }, weakness: jwt-unverified }
  - { call: jwt-simple.decode, when: { of: 2, is: [true] }, weakness: jwt-unverified }
summaries:
  # What a valid signature covers was written by whoever holds the key.
  - call: >-
      jsonwebtoken.{sign,verify} jose.{jwtVerify,SignJWT} jwt-simple.encode hono/jwt.{sign,verify}
      @nestjs/jwt.JwtService().{sign,verify}{,Async}
    when: { not: { test: takes-callback } }
    passes: nothing
examples:
  jwt-unverified:
    fires:
      - |-
        require("jsonwebtoken").verify(value, KEY, { algorithms: ["none"] });
      - req.user = require("jsonwebtoken").decode(req.headers.authorization);
    quiet:
      - |-
        require("jsonwebtoken").verify(value, KEY, { algorithms: ["HS256"] });
      - |-
        const jwt = require("jsonwebtoken");
        jwt.verify(value, KEY);
        jwt.decode(value);
      - |-
        const { header } = require("jsonwebtoken").decode(value, { complete: true });
