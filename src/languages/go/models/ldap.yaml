library: go-ldap
language: go
sanitisers:
  - { call: ldap.EscapeFilter, clears: [ldap-injection] }
sinks:
  - { call: ldap.NewSearchRequest, argument: 6, weakness: ldap-injection }
  - { call: ldap.SearchRequest.Filter= ldap.SearchRequest().Filter=, weakness: ldap-injection }
examples:
  ldap-injection:
    fires:
      - ldap.NewSearchRequest(base, 2, 0, 0, 0, false, "(uid="+value+")", nil, nil)
      - "link.Search(&ldap.SearchRequest{BaseDN: base, Filter: fmt.Sprintf(settings.Filter, value)})"
    quiet: ['ldap.NewSearchRequest(base, 2, 0, 0, 0, false, "(uid="+ldap.EscapeFilter(value)+")", nil, nil)']
