library: spring
language: java
sinks:
  - { call: "{SpelExpressionParser,ExpressionParser}().parseExpression", weakness: code-injection }
  - { call: "*LdapTemplate().search", argument: 1, weakness: ldap-injection }
  - { call: FileSystemResource UrlResource, weakness: path-traversal }
  - { call: FileCopyUtils.copy, argument: 1, weakness: path-traversal }
  - {
      call: "RestTemplate().{getForObject,getForEntity,postForObject,postForEntity,exchange} {WebClient,RestClient}*.uri",
      weakness: ssrf,
    }
  - { call: "spring.view ResponseEntity.ok ResponseEntity.*.body", when: { kind: markup }, weakness: xss }
  - { call: "RedirectView ResponseEntity.status().location", weakness: open-redirect }
  - { call: spring.view ModelAndView, when: { text: '^redirect:\0' }, weakness: open-redirect }
sanitisers:
  - { call: HtmlUtils.htmlEscape, clears: [xss] }
  - { call: LdapEncoder.filterEncode, clears: [ldap-injection] }
examples:
  sql-injection:
    fires:
      - |-
        --- Page.java
        class Page {
          private Store store;
          @GetMapping("/") Object show(@RequestParam String name) { return store.find(name); }
        }
        class Store {
          JdbcTemplate jdbc;
          Object find(String name) { return jdbc.queryForList(String.format("SELECT * FROM t WHERE a = '%s'", name)); }
        }
    quiet:
      - |-
        --- Page.java
        class Page {
          @GetMapping("/{id}") Object show(@PathVariable long id) { return jdbc.queryForList("SELECT * FROM t WHERE id = " + id); }
        }
  code-injection:
    fires:
      - new SpelExpressionParser().parseExpression(value).getValue();
    quiet:
      - new SpelExpressionParser().parseExpression("#name").getValue(value);
  path-traversal:
    fires:
      - FileCopyUtils.copy(bytes, new File("/srv", value));
  xss:
    quiet:
      - response.getWriter().println("<p>" + HtmlUtils.htmlEscape(value));
  open-redirect:
    fires:
      - |-
        --- Page.java
        class Page {
          @GetMapping("/go") String go(String to) { return "redirect:" + to; }
        }
