library: cryptography
language: python
sinks:
  - call: "cryptography.hazmat.*.algorithms.{TripleDES,Blowfish,ARC4,RC2} cryptography.hazmat.*.modes.ECB"
    weakness: weak-cipher
summaries:
  - { call: "cryptography.*.{encrypt,decrypt,sign,derive} itsdangerous.*.{dumps,loads,sign,unsign}", passes: nothing }
examples:
  weak-cipher:
    fires:
      - |-
        from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
        Cipher(algorithms.AES(KEY), modes.ECB())
      - |-
        from cryptography.hazmat.decrepit.ciphers.algorithms import TripleDES
        TripleDES(KEY)
    quiet:
      - |-
        from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
        Cipher(algorithms.AES(KEY), modes.GCM(nonce))
  path-traversal:
    quiet:
      - |-
        from itsdangerous import URLSafeSerializer
        open(URLSafeSerializer(KEY).loads(value))
