library: jwt
language: java
# JJWT, Auth0's java-jwt, Nimbus and jose4j.
aliases:
  - name: "Jwts.{parser,parserBuilder}() JwtParserBuilder() JwtParser().{setSigningKey,setSigningKeyResolver,verifyWith,unsecured,build}()"
    as: JwtParser()
parameters:
  # A token's header is read before its signature can be checked.
  - { function: resolveSigningKey resolveSigningKeyBytes locate, type: JwsHeader }
sinks:
  - {
      call: "JwtParser().{parseClaimsJwt,parsePlaintextJwt,parseUnsecuredClaims,parseUnsecuredContent}",
      weakness: jwt-unverified,
    }
  # In the versions that have setSigningKey, parse also accepts a token with no signature.
  - { call: JwtParser().parse, when: { spelled: set_Signing_Key }, weakness: jwt-unverified }
  - {
      call: JWT.decode PlainJWT.parse,
      when: { kind: input, not: { mentions: '(?i)verif|\bgetKeyId\b' } },
      weakness: jwt-unverified,
    }
  - { call: JWT.require, when: { matches: ^Algorithm\.none }, weakness: jwt-unverified }
  - call: JwtConsumerBuilder*.{setSkipSignatureVerification,setDisableRequireSignature}
    when: { not: { mentions: setVerificationKey } }
    weakness: jwt-unverified
summaries:
  # A signed token is not the caller's text, and neither are the claims of one that was verified.
  - call: "Jwts.builder*.compact JWT.create*.sign JwtParser().{parseClaimsJws,parseSignedClaims} {JWT.require*,JWTVerifier()}.verify JwtDecoder().decode"
    passes: nothing
examples:
  path-traversal:
    fires:
      - |
        --- Keys.java
        class Keys extends SigningKeyResolverAdapter {
          public byte[] resolveSigningKeyBytes(JwsHeader header, Claims claims) { return Files.readAllBytes(Path.of("/keys", header.getKeyId())); }
        }
  jwt-unverified:
    fires:
      - Jwts.parser().setSigningKey(KEY).parse(value);
      - Jwts.parserBuilder().build().parseClaimsJwt(value);
      - String user = JWT.decode(value).getSubject();
    quiet:
      - Jwts.parser().setSigningKey(KEY).parseClaimsJws(value);
      - String id = JWT.decode(value).getKeyId(); JWT.require(algorithmOf(id)).build().verify(value);
