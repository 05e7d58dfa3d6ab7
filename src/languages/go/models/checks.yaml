# Patterns, trimming, and what a router makes sure of before a handler runs.
library: checks
language: go
aliases:
  - { name: "{gin,fiber}Context.Next", as: "%next" }
checks:
  - { call: "*.{MustInt,MustInt64}", when: { of: receiver, kind: input, arguments: 0 }, tests: all }
summaries:
  - { call: "regexp.{MatchString,Match}", as_method: "%test" }
  - { call: strings.FieldsFunc, builtin: cut-where }
  - { call: regexp.sub, as_method: sub }
  - { call: "strings.{TrimLeft,Trim}", when: { of: 1, text: / }, as_method: lstrip }
  - { call: "*.Use", builtin: precedes-routes }
  - call: "*.{Handle,HandleFunc,Get,Post,Put,Patch,Delete,GET,POST,PUT,PATCH,DELETE,Any}"
    when:
      text: ^/
      all: [{ of: -1, kind: function }]
      any: [{ text: '\{\w{1,60}:|:\w{1,60}<' }, { test: follows-middleware }]
    registers: true
examples:
  path-traversal:
    fires: ['os.Open("/srv/" + strings.TrimLeft(value, "./"))']
    quiet:
      - |
        if ok, _ := regexp.MatchString(`^[^/\\]+$`, value); ok { os.Open("/srv/" + value) }
