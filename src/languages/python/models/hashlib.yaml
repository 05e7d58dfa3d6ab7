library: hashlib
language: python
sinks:
  - call: "hashlib.{md5,sha1}"
    when: { test: hashes-secret, not: { of: usedforsecurity, is: [false] } }
    weakness: weak-hash
  - { call: hashlib.new, when: { all: [{ test: names-weak-hash }, { test: hashes-secret }] }, weakness: weak-hash }
  - call: "hashlib.{md5,sha1,new}().update"
    when: { of: receiver, kind: input, test: hashes-secret }
    weakness: weak-hash
summaries:
  - { call: "hashlib.{md5,sha1}", when: { not: { of: usedforsecurity, is: [false] } }, produces: digest }
  - { call: hashlib.new, when: { test: names-weak-hash, not: { of: usedforsecurity, is: [false] } }, produces: digest }
  - call: >-
      hashlib.{new,md5,sha1,sha224,sha256,sha384,sha512,sha3_256,sha3_512,blake2b,blake2s,pbkdf2_hmac,scrypt,file_digest}
      hmac.{new,digest,compare_digest} bcrypt.{hashpw,checkpw} {argon2,passlib}*.{hash,verify} xxhash.{xxh32,xxh64}
    passes: nothing
examples:
  path-traversal:
    quiet:
      - |-
        import hashlib
        open("/srv/cache/" + hashlib.sha256(value.encode()).hexdigest())
  weak-hash:
    fires:
      - |-
        import hashlib
        hashlib.md5(password.encode()).hexdigest()
      - |-
        import hashlib
        user.reset_token = hashlib.sha1(value.encode()).hexdigest()
    quiet:
      - |-
        import hashlib
        etag = hashlib.md5(value.encode()).hexdigest()
      - |-
        import hashlib
        hashlib.sha256(password.encode())
      - |-
        import hashlib
        token = hashlib.md5(b"a", usedforsecurity=False).hexdigest()
