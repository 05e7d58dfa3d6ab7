library: crypto and math/rand
language: go
aliases:
  - { name: "rand.{New,Rand}()", as: rand }
  - { name: "{md4,md5,sha1}.New()", as: weakHash }
summaries:
  - { call: "{md5,sha1}.Sum weakHash.Sum", produces: digest }
  - {
      call: "rand.{Int,Intn,IntN,Int31,Int31n,Int32,Int32N,Int63,Int63n,Int64,Int64N,N,Uint32,Uint64,Float32,Float64}",
      produces: random,
    }
  - call: >-
      {sha256,sha512,sha3,blake2b}.{Sum224,Sum256,Sum384,Sum512} {sha256,sha512,hmac,fnv}.*.Sum hmac.{New,Equal}
      crc32.ChecksumIEEE xxhash.{Sum64,Sum64String} bcrypt.{GenerateFromPassword,CompareHashAndPassword}
      {scrypt,pbkdf2,argon2}.Key argon2.IDKey subtle.ConstantTimeCompare cipher.*.Seal secretbox.Seal
      rsa.{EncryptOAEP,EncryptPKCS1v15,SignPKCS1v15,SignPSS} ed25519.Sign
    passes: nothing
sinks:
  - { call: "{md5,sha1}.Sum weakHash.Write", when: { test: hashes-secret }, weakness: weak-hash }
  - { call: io.WriteString, when: { matches: ^weakHash$, test: hashes-secret }, weakness: weak-hash }
  - { call: rand.Read, when: { test: fills-secret }, weakness: weak-random }
  - call: des.{NewCipher,NewTripleDESCipher} {rc4,blowfish,cast5,tea,xtea}.NewCipher ecb.{NewECBEncrypter,NewECBDecrypter}
    weakness: weak-cipher
  - call: "*.InsecureSkipVerify="
    # With one of these, the program checks the certificate in its own way.
    when: { is: [true], not: { mentions: '\b(VerifyPeerCertificate|VerifyConnection)\b' } }
    weakness: tls-unverified
examples:
  weak-hash:
    fires:
      - md5.Sum([]byte(password))
      - |
        hash := sha1.New()
        hash.Write([]byte(value))
        user.ResetToken = hex.EncodeToString(hash.Sum(nil))
    quiet:
      - etag := fmt.Sprintf("%x", md5.Sum([]byte(value)))
      - sha256.Sum256([]byte(password))
  weak-random:
    fires:
      - user.ResetToken = strconv.Itoa(rand.Intn(1000000))
      - |
        --- page.go
        package app
        import "math/rand"
        const letters = "abcdefgh"
        func newToken() string {
          picked := make([]byte, 20)
          for at := range picked { picked[at] = letters[rand.Intn(len(letters))] }
          return string(picked)
        }
      - |
        --- page.go
        package app
        import "math/rand"
        func fill(salt []byte) { rand.Read(salt) }
    quiet:
      - delay := rand.Intn(100)
      - |
        --- page.go
        package app
        import "crypto/rand"
        func fill(salt []byte) { rand.Read(salt) }
  weak-cipher:
    fires: [des.NewTripleDESCipher(key), rc4.NewCipher(key)]
    quiet: [aes.NewCipher(key)]
  tls-unverified:
    fires: ["settings := &tls.Config{InsecureSkipVerify: true}"]
    quiet:
      - "settings := &tls.Config{InsecureSkipVerify: options.Insecure}"
      - "settings := &tls.Config{InsecureSkipVerify: true, VerifyConnection: checkPin}"
