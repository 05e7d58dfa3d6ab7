library: execa
language: javascript
aliases:
  - { name: "execa.{execa,execaSync,sync}", as: execa }
sinks:
  - call: "execa.{execaCommand,execaCommandSync,command,commandSync,shell,shellSync}"
    weakness: command-injection
    untraced: built
  - { call: execa, when: { test: uses-shell }, weakness: command-injection }
  - call: execa
    when: { test: uses-shell, not: { arguments: 2 } }
    argument: [0, 1|args...]
    as: text
    weakness: command-injection
  - { call: execa, argument: [0, 1|args...], as: program, weakness: command-injection }
  - call: execa
    when: { not: { test: uses-shell } }
    argument: [0, 1|args...]
    as: options
    weakness: argument-injection
examples:
  command-injection:
    fires:
      - |-
        await require("execa").execa("ping", [value], { shell: true });
      - await require("execa").execaCommand("ping " + value);
    quiet:
      - await require("execa").execa("ping", [value]);
      - await require("execa").execa`ping ${value}`;
  argument-injection:
    fires:
      - await require("execa")("git", ["fetch", value]);
