library: go-git and git-module
language: go
sinks:
  - {
      call: "git.{CloneOptions.URL=,FetchOptions.RemoteURL=,PullOptions.RemoteURL=,PushOptions.RemoteURL=} config.RemoteConfig.URLs=",
      weakness: ssrf,
    }
  - { call: git.Clone, when: { not: { any: [{ kind: container }, { matches: '^memory\.|ontext' }] } }, weakness: ssrf }
  - { call: "git.{PlainOpen,PlainOpenWithOptions,PlainInit,PlainClone}", weakness: path-traversal }
  - { call: git.PlainCloneContext, argument: 1, weakness: path-traversal }
  - {
      call: "git.NewCommand{,WithContext} git.{NewCommand*,Command()}.{AddArgs,AddArguments}",
      picks: git-options,
      weakness: argument-injection,
    }
  - { call: "git.*.InsecureSkipTLS=", when: { is: [true] }, weakness: tls-unverified }
examples:
  ssrf:
    fires: ['git.PlainClone("/srv/work", false, &git.CloneOptions{URL: value})']
    quiet: ['git.PlainClone("/srv/work", false, &git.CloneOptions{URL: "https://git.example.com/" + value})']
  argument-injection:
    fires: ['git.NewCommand("checkout").AddArgs(value).Run()']
    quiet: ['git.NewCommand("log", "--", value).Run()']
  path-traversal:
    fires:
      - git.PlainOpen("/srv/" + value)
      - git.PlainCloneContext(ctx, "/srv/"+value, false, options)
  tls-unverified:
    fires:
      - |-
        git.PlainClone("/srv/work", false, &git.CloneOptions{URL: origin, InsecureSkipTLS: true})
