library: pycurl
language: python
sinks:
  # A callback that opens the socket is how a program refuses private addresses.
  - call: pycurl.Curl().setopt
    when: { matches: '\.URL$', not: { mentions: OPENSOCKETFUNCTION } }
    argument: 1
    weakness: ssrf
  - call: pycurl.Curl().setopt
    when: { all: [{ matches: '\.SSL_VERIFYPEER$' }, { of: 1, is: [0, false] }] }
    weakness: tls-unverified
examples:
  ssrf:
    fires:
      - |-
        import pycurl
        curl = pycurl.Curl()
        curl.setopt(curl.URL, value)
    quiet:
      - |-
        import pycurl
        pycurl.Curl().setopt(pycurl.POSTFIELDS, value)
  tls-unverified:
    fires:
      - |-
        import pycurl
        pycurl.Curl().setopt(pycurl.SSL_VERIFYPEER, 0)
