library: os
language: python
aliases:
  - { name: "os.{,path.}sep posixpath.sep", as: "'/'" }
  - { name: "os.{,path.}pardir", as: "'..'" }
sources:
  - { name: "os.environ os.getenv()", origin: local }
sinks:
  - call: >-
      open {io,codecs,aiofiles,gzip,bz2,lzma,anyio}.{open,open_file} io.FileIO shutil.{rmtree,chown} glob.{glob,iglob}
      sqlite3.connect
    argument: 0|file|path
    weakness: path-traversal
  - call: >-
      {os,aiofiles.os}.{open,remove,unlink,rmdir,removedirs,mkdir,makedirs,listdir,scandir,walk,chmod,chown}
      os.path.{exists,isfile}
    argument: 0|file|path
    weakness: path-traversal
  - call: "{os,aiofiles.os}.{rename,renames,replace,link,symlink} shutil.{copy,copy2,copyfile,copytree,move}"
    argument: [0|src, 1|dst]
    weakness: path-traversal
  - call: "tempfile.{NamedTemporaryFile,TemporaryDirectory,mkstemp,mkdtemp}"
    argument: [prefix, dir]
    weakness: path-traversal
sanitisers:
  - { call: "{os.path,posixpath,ntpath}.basename pathvalidate.sanitize_filename", clears: [path-traversal] }
  # Nothing is above the root, so what is left can be joined to any folder.
  - { call: "{os.path,posixpath}.normpath", when: { text: '^/\x00' }, clears: [path-traversal] }
checks:
  - { call: pathvalidate.validate_filename, asserts: [path-traversal] }
  - { call: pathvalidate.is_valid_filename, tests: [path-traversal] }
summaries:
  - { call: "os.path.{realpath,abspath,normpath} posixpath.normpath", resolves: true }
  - { call: "{os.path,posixpath}.relpath", resolves: true, from: 0|path }
  - { call: "{os.path,posixpath}.join", joins: / }
  - { call: "{os.path,posixpath}.{expanduser,expandvars,normcase,dirname}", passes: all }
  - { call: "os.{fspath,fsdecode,fsencode}", returns: 0 }
  - { call: "{os.path,posixpath}.{splitext,split}", builtin: split-path }
  - { call: "os.path.{commonpath,commonprefix}", builtin: common-folder }
  - { call: "{open,codecs.open}", when: { matches: "(?i)passw(or)?d|credential" }, marks: password file }
  - call: "os.{getenv,stat,lstat,access} os.path.{getsize,getmtime,getctime} shutil.{which,disk_usage}"
    passes: nothing
examples:
  path-traversal:
    fires:
      - |-
        open("/srv/files/" + value).read()
      - |-
        import os
        path = os.path.join("/srv", value)
        if path.startswith("/srv"):
            open(path)
      - |-
        import glob
        glob.glob(f"/srv/{value}/*.log")
      - |-
        import shutil
        shutil.move(src="/tmp/upload", dst="/srv/" + value)
      - |-
        import tempfile
        tempfile.mkdtemp(prefix=value)
      - |-
        import os
        open(os.fspath(value))
      - |-
        if ".." in value.split(","):
            abort(400)
        open("/srv/" + value)
    quiet:
      - |-
        import os
        open(os.path.join("/srv", os.path.basename(value)))
      - |-
        import os
        path = os.path.realpath(os.path.join("/srv", value))
        if not path.startswith("/srv/"):
            abort(404)
        open(path)
      - |-
        import os
        open("/srv/upload" + os.path.splitext(value)[1])
      - |-
        open("/srv/log.txt", "a").write(value)
      - |-
        if ".." in value.split("/"):
            abort(400)
        open("/srv/" + value)
      - |-
        import tempfile
        open(tempfile.mkstemp(suffix=value)[1])
      - |-
        import os
        open(os.environ["REPORT"])
