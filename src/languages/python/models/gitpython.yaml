library: gitpython
language: python
sinks:
  - call: >-
      git.Repo*.git.{archive,blame,checkout,clone,diff,fetch,grep,log,ls_remote,pull,push,rev_list,show}
      git.{Git,cmd.Git}().{clone,fetch,ls_remote,pull,log,diff}
    picks: git-options
    weakness: argument-injection
  - { call: "git.Repo*.git.execute git.{Git,cmd.Git}().execute", as: program, weakness: command-injection }
  - { call: git.Repo.clone_from, argument: 0|url, weakness: ssrf }
  - { call: git.Repo.clone_from, argument: 1|to_path, weakness: path-traversal }
examples:
  argument-injection:
    fires:
      - |-
        from git import Repo
        Repo("/srv/wiki").git.log(value)
    quiet:
      - |-
        from git import Repo
        Repo("/srv/wiki").git.log("--", value)
  ssrf:
    fires:
      - |-
        import git
        git.Repo.clone_from(value, "/srv/checkout")
  command-injection:
    fires:
      - |-
        from git import Repo
        Repo("/srv/wiki").git.execute(value)
  path-traversal:
    fires:
      - |-
        import git
        git.Repo.clone_from(ORIGIN, "/srv/" + value)
