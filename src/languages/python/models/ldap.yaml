library: ldap
language: python
sinks:
  - { call: "*.{search_s,search_st,search_ext_s}", argument: 2|filterstr, weakness: ldap-injection }
  - call: "*.{search,paged_search}"
    when:
      any:
        - { spelled: "(?i)ldap" }
        - { of: 1|search_filter, text: '^\([^=]*=', not: { spelled: '^re\.search ' } }
    argument: 1|search_filter
    weakness: ldap-injection
  - { call: ldap3.Tls, when: { of: validate, matches: CERT_NONE$ }, weakness: tls-unverified }
sanitisers:
  - call: "ldap.filter.{escape_filter_chars,filter_format} ldap3.utils.conv.escape_filter_chars"
    clears: [ldap-injection]
examples:
  ldap-injection:
    fires:
      - |-
        conn.search("ou=people", f"(uid={value})")
      - |-
        conn.search_s("ou=people", 2, "(uid=" + value + ")")
    quiet:
      - |-
        from ldap3.utils.conv import escape_filter_chars
        conn.search("ou=people", f"(uid={escape_filter_chars(value)})")
      - |-
        import re
        re.search("a+", value)
  tls-unverified:
    fires:
      - |-
        import ldap3, ssl
        ldap3.Tls(validate=ssl.CERT_NONE)
