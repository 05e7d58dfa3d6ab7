library: simple-git
language: javascript
aliases:
  - { name: "simple-git.simpleGit simple-git/promise", as: simple-git }
  - { name: "simple-git.SimpleGit() simple-git().{cwd,env,silent}()", as: simple-git() }
sinks:
  - call: "simple-git().{raw,clone,mirror,fetch,pull,push,listRemote,diff,show}"
    picks: git-options
    weakness: argument-injection
examples:
  argument-injection:
    fires:
      - await require("simple-git")().listRemote([value]);
      - await require("simple-git").simpleGit(DIR).raw("log", value);
    quiet:
      - await require("simple-git")().raw(["log", "--", value]);
      - await require("simple-git")().commit(value);
