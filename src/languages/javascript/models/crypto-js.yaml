# With the md5 and sha1 packages.
library: crypto-js
language: javascript
sinks:
  - { call: "{md5,sha1} crypto-js.{MD5,SHA1}", when: { test: hashes-secret }, weakness: weak-hash }
  - { call: "crypto-js.{DES,TripleDES,RC4,RC4Drop,Blowfish}.encrypt", weakness: weak-cipher }
  - { call: crypto-js.AES.encrypt, when: { of: mode, matches: 'mode\.ECB$' }, weakness: weak-cipher }
summaries:
  - { call: "{md5,sha1} crypto-js.{MD5,SHA1}", produces: digest }
  - call: "crypto-js.{SHA256,SHA512,SHA3,HmacSHA1,HmacSHA256,HmacSHA512,PBKDF2} crypto-js.*.encrypt"
    passes: nothing
examples:
  weak-hash:
    fires:
      - require("md5")(req.body.password);
    quiet:
      - const etag = require("md5")(value);
  weak-cipher:
    fires:
      - require("crypto-js").DES.encrypt(value, key);
      - |-
        const CryptoJS = require("crypto-js");
        CryptoJS.AES.encrypt(value, key, { mode: CryptoJS.mode.ECB });
    quiet:
      - require("crypto-js").AES.encrypt(value, key);
