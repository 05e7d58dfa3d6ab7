library: pathlib
language: python
aliases:
  - { name: "pathlib.{PurePath,PosixPath,PurePosixPath} anyio.Path", as: pathlib.Path }
  - name: >-
      pathlib.Path().{resolve,absolute,joinpath,expanduser,with_suffix,with_name,with_stem,relative_to,cwd,home}()
      pathlib.Path().parent pathlib.Path.{cwd,home}()
    as: pathlib.Path()
sinks:
  - call: "pathlib.Path().{open,read_text,read_bytes,write_text,write_bytes,unlink,mkdir,rmdir,iterdir,exists,touch,chmod,walk}"
    argument: receiver
    weakness: path-traversal
  - call: "pathlib.Path().{rename,replace,symlink_to,hardlink_to,glob,rglob}"
    argument: [receiver, 0]
    weakness: path-traversal
checks:
  # It compares the paths as they are written, so /srv/../etc counts as inside /srv.
  - call: pathlib.Path().relative_to
    when: { test: receiver-is-resolved, not: { of: walk_up, is: [true] } }
    argument: receiver
    asserts: [path-traversal]
summaries:
  - { call: pathlib.Path().resolve, resolves: true }
  - { call: "pathlib.Path pathlib.Path().joinpath", when: { not: { of: receiver, kind: input } }, joins: / }
  - { call: pathlib.Path().joinpath, passes: all }
  # These refuse an argument that holds a separator.
  - call: "pathlib.Path().{with_suffix,with_name,with_stem,relative_to,absolute,expanduser,as_posix}"
    passes: all
    from: receiver
  - { call: "pathlib.Path().{parent,parents,parts}", stands_for_whole: true }
  - { call: "pathlib.Path().{name,stem,suffix,suffixes}", leaves_out: [path-traversal] }
examples:
  path-traversal:
    fires:
      - |-
        from pathlib import Path
        (Path("/srv") / value).read_text()
      - |-
        from pathlib import Path
        path = Path("/srv") / value
        path.relative_to("/srv")
        path.read_text()
      - |-
        from pathlib import Path
        Path("/srv").joinpath(value).joinpath("index.html").read_text()
      - |-
        from pathlib import Path
        list(Path("/srv").glob(value))
    quiet:
      - |-
        from pathlib import Path
        path = (Path("/srv") / value).resolve()
        if path.is_relative_to("/srv"):
            path.read_text()
      - |-
        from pathlib import Path
        open("/srv/" + Path(value).name)
      - |-
        from pathlib import Path
        path = (ROOT / value).resolve()
        path.relative_to(ROOT)
        path.read_text()
      - |-
        from pathlib import Path
        path = Path(ROOT, value).resolve()
        try:
            path.relative_to(Path(ROOT).resolve())
        except ValueError:
            abort(404)
        open(path)
      - |-
        from pathlib import Path
        Path("/srv/report.txt").with_name(value).read_text()
