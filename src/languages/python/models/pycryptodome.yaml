library: pycryptodome
language: python
sinks:
  - { call: "{Crypto,Cryptodome}.Cipher.{DES,DES3,ARC2,ARC4,Blowfish}.new", weakness: weak-cipher }
  - { call: "{Crypto,Cryptodome}.Cipher.AES.new", when: { of: 1|mode, matches: MODE_ECB$ }, weakness: weak-cipher }
  - { call: "{Crypto,Cryptodome}.Hash.{MD2,MD4,MD5,SHA1}.new", when: { test: hashes-secret }, weakness: weak-hash }
summaries:
  - call: "{Crypto,Cryptodome}.Hash.*.new {Crypto,Cryptodome}.Cipher.*.{encrypt,encrypt_and_digest}"
    passes: nothing
examples:
  weak-cipher:
    fires:
      - |-
        from Crypto.Cipher import AES
        AES.new(KEY, AES.MODE_ECB)
      - |-
        from Cryptodome.Cipher import DES
        DES.new(KEY, DES.MODE_CBC)
    quiet:
      - |-
        from Crypto.Cipher import AES
        AES.new(KEY, AES.MODE_GCM)
  weak-hash:
    fires:
      - |-
        from Crypto.Hash import MD5
        MD5.new(password.encode())
