library: afero
language: go
aliases:
  - { name: afero.NewOsFs() afero.OsFs(), as: os }
# Any other Fs may be one that is confined to a folder, or is in memory.
summaries:
  - { call: "afero.{ReadFile,ReadDir,Exists,DirExists,IsDir} afero.*.{Open,OpenFile,Create,Stat}", passes: nothing }
sinks:
  - call: afero.{ReadFile,WriteFile,ReadDir,Walk,Glob,WriteReader,SafeWriteReader,NewBasePathFs}
    argument: 1
    when: { matches: ^os$ }
    weakness: path-traversal
examples:
  path-traversal:
    fires: ['afero.ReadFile(afero.NewOsFs(), "/srv/"+value)', 'afero.NewOsFs().Remove("/srv/" + value)']
    quiet: ['afero.ReadFile(afero.NewBasePathFs(afero.NewOsFs(), "/srv"), value)']
