library: bun
language: javascript
sinks:
  - { call: "Bun.{file,write}", weakness: path-traversal }
  - { call: "Bun.{spawn,spawnSync}", argument: 0.cmd|0, as: program, weakness: command-injection }
  - { call: "Bun.{spawn,spawnSync}", argument: 0.cmd|0, as: options, weakness: argument-injection }
sanitisers:
  - { call: Bun.escapeHTML, clears: [xss] }
examples:
  command-injection:
    fires:
      - |-
        Bun.spawn({ cmd: ["sh", "-c", "echo " + value] });
    quiet:
      - Bun.spawn(["echo", value]);
  path-traversal:
    fires:
      - Bun.file("/srv/" + value);
  argument-injection:
    fires:
      - Bun.spawn(["git", "log", value]);
