library: expression-languages
language: java
sinks:
  - { call: "GroovyShell().{evaluate,parse} Ognl.getValue MVEL.eval", weakness: code-injection }
examples:
  code-injection:
    fires:
      - MVEL.eval(value);
    quiet:
      - MVEL.eval("name", value);
