library: commons-codec
language: java
sinks:
  - {
      call: "DigestUtils.{md2,md2Hex,md5,md5Hex,sha,shaHex,sha1,sha1Hex}",
      when: { test: hashes-secret },
      weakness: weak-hash,
    }
sanitisers:
  - { call: "Hex.{encodeHex,encodeHexString}", clears: all }
  - call: Base64.{encodeBase64,encodeBase64String,encodeBase64URLSafeString}
    clears: [xss, sql-injection, xpath-injection, command-injection, path-traversal, ssrf, open-redirect]
summaries:
  - { call: "Base64.decodeBase64 Base64().decode Hex.decodeHex", decodes: true }
  - { call: "DigestUtils.{md2,md2Hex,md5,md5Hex,sha,shaHex,sha1,sha1Hex}", produces: digest }
  - { call: "DigestUtils.{sha256,sha256Hex,sha384Hex,sha512,sha512Hex} HmacUtils*.{hmac,hmacHex}", passes: nothing }
examples:
  weak-hash:
    fires:
      - DigestUtils.md5Hex(password);
    quiet:
      - new FileReader("/cache/" + DigestUtils.md5Hex(value));
  path-traversal:
    fires:
      - new FileReader(new String(Base64.decodeBase64(value)));
