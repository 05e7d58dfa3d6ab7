library: os, io/fs and path
language: go
aliases:
  - { name: os.OpenRoot() os.Root().OpenRoot(), as: os.Root() }
  - { name: os.PathSeparator filepath.Separator, as: "'/'" }
sources:
  - { name: "os.{Getenv,LookupEnv}() flag.{Arg,String}()", origin: local, many: true }
  - { name: "os.{Args,Stdin,Environ()} flag.Args()", origin: local }
sanitisers:
  - { call: "{filepath,path}.{Base,Ext} filepath.Localize", clears: [path-traversal] }
  - {
      call: "securejoin.{SecureJoin,SecureJoinVFS} filenamify.Filenamify sanitize.{BaseName,Name}",
      clears: [path-traversal],
    }
  # Cleaning a path that starts at the root leaves no `..` in it.
  - { call: "{filepath,path}.Clean", when: { text: '^/\x00' }, clears: [path-traversal] }
  - { call: "{filepath,path}.Join", when: { is: [/] }, clears: [path-traversal, ssrf, argument-injection] }
checks:
  - { call: filepath.IsLocal fs.ValidPath, tests: [path-traversal] }
summaries:
  - { call: "{filepath,path}.{Join,Clean,Dir} filepath.{Abs,EvalSymlinks}", joins: /, resolves: true }
  - { call: filepath.Rel, from: 1, resolves: true }
  - { call: "filepath.{ToSlash,FromSlash} os.ExpandEnv", returns: 0 }
  - { call: filepath.HasPrefix, as_method: startsWith }
  - { call: "{filepath,path}.Split", builtin: each-result }
  - { call: "{filepath,path}.Split.first", passes: part }
  - call: >-
      {filepath,path}.{Split.second,Match} os.{Stat,Lstat,Setenv,OpenInRoot} fs.{ReadFile,ReadDir,Stat,Sub,Glob}
      os.Root().{Open,OpenFile,Create,ReadFile,Stat} {embed.FS(),fs.FS(),http.Dir(),http.FileSystem()}.{Open,ReadFile,ReadDir}
      mime.{TypeByExtension,ExtensionsByType}
    passes: nothing
sinks:
  - call: >-
      os.{Open,OpenFile,Create,ReadFile,WriteFile,Remove,RemoveAll,ReadDir,Mkdir,MkdirAll,Chmod,Chown,Truncate,Readlink}
      os.{CreateTemp,MkdirTemp,DirFS,OpenRoot,CopyFS} ioutil.{ReadFile,WriteFile,ReadDir,TempFile,TempDir}
      filepath.{Walk,WalkDir,Glob} imaging.Open
    weakness: path-traversal
  - { call: "os.{Rename,Link,Symlink} {copy,com}.Copy com.CopyDir", argument: [0, 1], weakness: path-traversal }
  - { call: imaging.Save, argument: 1, weakness: path-traversal }
  - { call: plugin.Open, weakness: code-injection }
examples:
  path-traversal:
    fires:
      - os.ReadFile(filepath.Join("/srv", value))
      - os.Rename("/tmp/upload", filepath.Join("/srv", value))
      - |
        if !strings.HasPrefix(value, "/srv/") { return }
        os.Open(value)
    quiet:
      - os.ReadFile(filepath.Join("/srv", filepath.Base(value)))
      - os.ReadFile(filepath.Join("/srv", path.Join("/", value)))
      - os.ReadFile(os.Getenv("SETTINGS"))
      - |
        name := filepath.Join("/srv", value)
        if !strings.HasPrefix(name, "/srv/") { return }
        os.Open(name)
      - |
        name := filepath.Join("/srv", value)
        inside, err := filepath.Rel("/srv", name)
        if err != nil || strings.HasPrefix(inside, "..") { return }
        os.Open(name)
      - |
        _, name := filepath.Split(value)
        os.Open("/srv/" + name)
      - |
        root, _ := os.OpenRoot("/srv")
        root.Open(value)
  code-injection:
    fires:
      - plugin.Open(value)
