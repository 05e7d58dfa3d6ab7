library: embedded interpreters and template engines
language: go
aliases:
  - { name: goja.New(), as: goja.Runtime() }
  - { name: otto.New(), as: otto.Otto() }
  - { name: lua.NewState(), as: lua.LState() }
  - { name: interp.New(), as: interp.Interpreter() }
  - { name: v8go.NewContext(), as: v8go.Context() }
sinks:
  - call: >-
      goja.Runtime().RunString otto.Run otto.Otto().{Run,Eval} lua.LState().{DoString,LoadString} interp.Interpreter().Eval
      v8go.Context().RunScript tengo.NewScript redis.NewScript
    weakness: code-injection
  - call: >-
      goja.{Compile,MustCompile} goja.Runtime().RunScript otto.Otto().Compile lua.{DoString,LoadString}
      interp.Interpreter().EvalWithContext redis.{Client,NewClient}().Eval
    argument: 1
    when: { not: { of: 1, kind: container } }
    weakness: code-injection
  - { call: "lua.LState().{DoFile,LoadFile} pongo2.FromFile", weakness: path-traversal }
  - { call: "pongo2.{FromString,FromBytes,RenderTemplateString} gonja.FromString", weakness: template-injection }
  - { call: "pongo2.AsSafeValue templ.Raw raymond.SafeString", weakness: xss }
examples:
  code-injection:
    fires: [goja.New().RunString(value), 'lua.NewState().DoString("return " + value)']
    quiet:
      - |
        vm := goja.New()
        vm.Set("name", value)
        vm.RunString("greet(name)")
  template-injection:
    fires: ['pongo2.FromString("Hello " + value)']
  path-traversal:
    fires:
      - lua.NewState().DoFile("/srv/" + value)
  xss:
    fires:
      - templ.Raw("<b>" + value)
