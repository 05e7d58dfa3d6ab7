library: jdk-security
language: java
aliases:
  - { name: MessageDigest.getInstance(), as: MessageDigest() }
  - { name: SSLContext.getInstance(), as: SSLContext() }
  - { name: "ThreadLocalRandom.current() SplittableRandom()", as: Random() }
sinks:
  - {
      call: "MessageDigest().{update,digest}",
      when: { of: receiver, marked: weak, test: hashes-secret },
      weakness: weak-hash,
    }
  # A bare AES means ECB. For RSA, the word ECB names no mode at all.
  - call: Cipher.getInstance
    when:
      {
        text: '(?i)^((DES|DESede|TripleDES|RC2|RC4|ARCFOUR|Blowfish)(/|$)|AES(_\d+)?($|/ECB)|PBEWith(MD5|SHA1)And(DES|TripleDES|RC))',
      }
    weakness: weak-cipher
  - { call: NullCipher, weakness: weak-cipher }
  - call: SSLContext().init *.{setHostnameVerifier,setDefaultHostnameVerifier}
    when: { test: accepts-anything }
    weakness: tls-unverified
summaries:
  - {
      call: MessageDigest.getInstance,
      when: { any: [{ test: names-weak-hash }, { matches: '\.(MD[25]|SHA_?1)$' }] },
      marks: weak,
    }
  - { call: MessageDigest().digest, when: { of: receiver, marked: weak }, produces: digest }
  # A variable of the type Random may hold a SecureRandom, so it is the constructor that counts.
  - { call: Random SplittableRandom ThreadLocalRandom.current, marks: guessable }
  - call: Random().{nextInt,nextLong,nextDouble,nextFloat,nextGaussian,ints,longs}
    when: { of: receiver, marked: guessable }
    produces: random
  - { call: Math.random StrictMath.random, produces: random }
  - { call: "MessageDigest().digest *.{doFinal,generateSecret} Signature*.sign", passes: nothing }
examples:
  weak-hash:
    fires:
      - MessageDigest.getInstance("MD5").update(password.getBytes());
      - String resetToken = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(value.getBytes()));
    quiet:
      - String etag = HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(value.getBytes()));
      - MessageDigest.getInstance("SHA-256").digest(password.getBytes());
  weak-random:
    fires:
      - String token = Long.toHexString(new Random().nextLong());
      - user.setOtp(String.valueOf((int) (Math.random() * 1000000)));
      - |
        StringBuilder letters = new StringBuilder();
        for (int at = 0; at < 20; at++) letters.append(ALPHABET.charAt(ThreadLocalRandom.current().nextInt(26)));
        String password = letters.toString();
    quiet:
      - Random random = new SecureRandom(); String token = Long.toHexString(random.nextLong());
      - int delay = new Random().nextInt(100);
  weak-cipher:
    fires:
      - Cipher.getInstance("DES/CBC/PKCS5Padding");
      - Cipher.getInstance("AES");
      - Cipher.getInstance("AES/ECB/PKCS5Padding");
    quiet:
      - Cipher.getInstance("AES/GCM/NoPadding");
      - Cipher.getInstance("RSA/ECB/OAEPWithSHA-256AndMGF1Padding");
  tls-unverified:
    fires:
      - HttpsURLConnection.setDefaultHostnameVerifier((host, session) -> true);
      - |
        TrustManager[] managers = { new X509TrustManager() {
          public void checkServerTrusted(X509Certificate[] chain, String type) {}
        } };
        SSLContext.getInstance("TLS").init(null, managers, null);
    quiet:
      - connection.setHostnameVerifier((host, session) -> host.equals("db.example.com"));
      - |
        TrustManager[] managers = { new X509TrustManager() {
          public void checkServerTrusted(X509Certificate[] chain, String type) { usual.checkServerTrusted(chain, type); }
        } };
        SSLContext.getInstance("TLS").init(null, managers, null);
