library: node-crypto
language: javascript
sinks:
  - { call: crypto.createHash().update, when: { test: hashes-secret, of: receiver, kind: input }, weakness: weak-hash }
  - { call: "crypto.createCipher{,iv}", when: { text: "(?i)^(des|rc2|rc4|bf|blowfish)|-ecb$" }, weakness: weak-cipher }
summaries:
  - { call: crypto.createHash, when: { test: names-weak-hash }, produces: digest }
  # The digest keeps what is known of its algorithm, and nothing of the text.
  - { call: "crypto.create{Hash,Hmac}()*.update", passes: all, from: receiver }
  - call: >-
      crypto.{hash,pbkdf2Sync,scryptSync,hkdfSync,sign,publicEncrypt,privateEncrypt,timingSafeEqual,randomBytes,randomInt}
      crypto.create{Hash,Hmac,Cipheriv} crypto.createCipher{,iv}().update crypto*.subtle.{digest,sign,encrypt}
    passes: nothing
  - call: >-
      {bcrypt,bcryptjs,argon2,@node-rs/argon2,@node-rs/bcrypt}.{hash,hashSync,compare,compareSync,verify} uuid.{v3,v5}
      object-hash
    when: { not: { test: takes-callback } }
    passes: nothing
examples:
  weak-hash:
    fires:
      - require("crypto").createHash("md5").update(req.body.password).digest("hex");
    quiet:
      - const etag = require("crypto").createHash("md5").update(value).digest("hex");
      - require("crypto").createHash("sha256").update(password);
  weak-cipher:
    fires:
      - require("crypto").createCipheriv("aes-128-ecb", key, null);
      - require("crypto").createCipheriv("des-ede3-cbc", key, iv);
    quiet:
      - require("crypto").createCipheriv("aes-256-gcm", key, iv);
      - require("crypto").createDecipheriv("des-ede3-cbc", key, iv);
  path-traversal:
    quiet:
      - require("fs").readFileSync("/srv/" + require("crypto").createHash("sha256").update(value).digest("hex"));
