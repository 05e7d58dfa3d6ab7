# ldapjs and ldapts.
library: ldap
language: javascript
sinks:
  - { call: "*.search", when: { of: filter, text: '^\(.*=' }, argument: filter, weakness: ldap-injection }
summaries:
  - { call: "ldap-escape.{filter,dn} ldapts.escapeFilter", passes: nothing }
sanitisers:
  - { call: ldapts.Filter.escape, clears: [ldap-injection] }
examples:
  ldap-injection:
    fires:
      - |-
        client.search('ou=people', { filter: `(uid=${value})` });
    quiet:
      - |-
        client.search('ou=people', { filter: '(uid=admin)', attributes: [value] });
      - |-
        client.search('ou=people', { filter: require("ldap-escape").filter`(uid=${value})` });
