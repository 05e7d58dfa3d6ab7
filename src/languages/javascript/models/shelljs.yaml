# With the smaller packages that hand one line to a shell.
library: shelljs
language: javascript
sinks:
  - { call: shelljs.exec, weakness: command-injection, untraced: built }
  - call: "shell-exec exec-sh exec-sh.promise sync-exec await-exec node-cmd.{run,runSync,get} sudo-prompt.exec"
    weakness: command-injection
  - { call: "ssh2.Client().exec node-ssh.NodeSSH().execCommand", weakness: command-injection }
  - { call: "shelljs.{rm,cp,mv,cat,mkdir}", argument: all, weakness: path-traversal }
examples:
  command-injection:
    fires:
      - require("shelljs").exec("ping " + value);
      - require("shell-exec")(`lsof -i :${value}`);
    quiet:
      - |-
        require("shelljs").exec("make", { cwd: value });
  path-traversal:
    fires:
      - require("shelljs").rm("-rf", "/srv/" + value);
