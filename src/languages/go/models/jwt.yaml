library: JSON Web Tokens
language: go
summaries:
  - { call: "jwt.{NewWithClaims,Parse,ParseWithClaims} jwt.*.SignedString", passes: nothing }
sinks:
  # A program may read a token's issuer or key id first, to choose the key that it then checks it with.
  - call: jwt.*.{ParseUnverified,UnsafeClaimsWithoutVerification} jwt.ParseInsecure
    when:
      { not: { mentions: '\b(ParseWithClaims|Parse|Verify\w{0,30}|kid|iss|Issuer|exp|ExpiresAt|GetExpirationTime)\b' } }
    weakness: jwt-unverified
  - {
      call: "jwt{,.*}.{Parse,ParseWithClaims}",
      when: { mentions: '\bUnsafeAllowNoneSignatureType\b' },
      weakness: jwt-unverified,
    }
  - { call: jwt.WithVerify, when: { is: [false] }, weakness: jwt-unverified }
  - { call: oidc.Config.InsecureSkipSignatureCheck=, when: { is: [true] }, weakness: jwt-unverified }
examples:
  jwt-unverified:
    fires:
      - |
        --- page.go
        package app
        import "github.com/dgrijalva/jwt-go"
        func claimsOf(text string) { new(jwt.Parser).ParseUnverified(text, jwt.MapClaims{}) }
      - jwt.Parse(value, func(*jwt.Token) (any, error) { return jwt.UnsafeAllowNoneSignatureType, nil })
    quiet:
      - jwt.Parse(value, keyOf)
      - |
        token, _, _ := jwt.NewParser().ParseUnverified(value, jwt.MapClaims{})
        jwt.Parse(value, keys[token.Header["kid"]])
