# `1|args...` is each item of the list of arguments.
library: node-child-process
language: javascript
aliases:
  - { name: "child-process-promise mz/child_process promisify-child-process", as: child_process }
  - name: >-
      cross-spawn child_process.spawn.{spawn,sync} cross-spawn-async @npmcli/promise-spawn @expo/spawn-async nano-spawn
    as: child_process.spawn
sinks:
  - { call: "child_process.{exec,execSync}", weakness: command-injection, untraced: built }
  - { call: "child_process.{spawn,execFile}{,Sync}", when: { test: uses-shell }, weakness: command-injection }
  - call: "child_process.{spawn,execFile}{,Sync}"
    when: { test: uses-shell, not: { arguments: 2 } }
    argument: [0, 1|args...]
    as: text
    weakness: command-injection
  - call: "child_process.{spawn,execFile}{,Sync}"
    argument: [0, 1|args...]
    as: program
    weakness: command-injection
  - call: "child_process.{spawn,execFile}{,Sync}"
    when: { not: { test: uses-shell } }
    argument: [0, 1|args...]
    as: options
    weakness: argument-injection
  - { call: child_process.fork, when: { text: '^\x00$' }, weakness: code-injection }
  # cmd.exe reads all that follows /c as one command line.
  - call: "child_process.{spawn,execFile}{,Sync}"
    when: { matches: '(?i)(^|\\)cmd(\.exe)?$|\.comspec$' }
    argument: [1|args...]
    as: text
    weakness: command-injection
sanitisers:
  - call: "shell-quote.quote shell-escape any-shell-escape shlex.{quote,join} shescape.{,Shescape().}{quote,quoteAll}"
    clears: [command-injection]
examples:
  command-injection:
    fires:
      - require("child_process").exec("ping " + value);
      - |-
        const { exec } = require("node:child_process");
        await require("util").promisify(exec)(`ping ${value}`);
      - |-
        require("child_process").spawn("ping", [value], { shell: true });
      - require("child_process").execFile("sh", ["-c", "echo " + value]);
      - require("cross-spawn").sync(value, ["--version"]);
      - require("child_process").spawn("cmd.exe", ["/c", "start", value]);
    quiet:
      - require("child_process").execFile("ping", ["-c", "1", value]);
      - |-
        require("child_process").spawn("make all", { shell: true, cwd: value });
      - require("child_process").exec("ping " + require("shell-quote").quote([value]));
      - |-
        /^(\w+)$/.exec(value);
      - |-
        if (!/^[a-z0-9.]+$/.test(value)) return res.sendStatus(400);
        require("child_process").exec("ping " + value);
  argument-injection:
    fires:
      - require("child_process").execFile("git", ["clone", value]);
    quiet:
      - require("child_process").execFile("git", ["clone", "--", value]);
      - require("child_process").execFile("git", ["commit", "-m", value]);
      - require("child_process").execFile("git", ["log", `--author=${value}`]);
  code-injection:
    fires:
      - require("child_process").fork(value);
