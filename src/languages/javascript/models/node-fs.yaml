# The fs and path modules, and the packages that stand in for them.
library: node-fs
language: javascript
aliases:
  - { name: "{fs/promises,fs-extra,fs-extra/esm,graceful-fs,fs.promises,mz/fs,mz.fs,fs-promise}", as: fs }
  - { name: "path.{posix,win32} path/{posix,win32} upath pathe", as: path }
  - { name: path.sep, as: "'/'" }
sinks:
  - call: >-
      fs.{readFile,writeFile,appendFile,unlink,rm,rmdir,mkdir,readdir,opendir,open,truncate,chmod,chown}{,Sync}
      fs.{createReadStream,createWriteStream}
    weakness: path-traversal
  - call: >-
      fs.{remove,outputFile,outputJson,readJson,readJSON,writeJson,writeJSON,emptyDir,ensureFile,ensureDir,mkdirs,mkdirp}{,Sync}
    weakness: path-traversal
  - { call: "fs.{rename,copyFile,cp,copy,move,link,symlink}{,Sync}", argument: [0, 1], weakness: path-traversal }
  - call: >-
      {rimraf,mkdirp,del}{,.sync} rimraf.{rimraf,rimrafSync} mkdirp.mkdirp del.{deleteAsync,deleteSync}
      write-file-atomic{,.sync} jsonfile.{readFile,writeFile}{,Sync}
    weakness: path-traversal
  - { call: send, argument: 1, when: { not: { of: root, kind: given } }, weakness: path-traversal }
sanitisers:
  - { call: path.basename sanitize-filename filenamify, clears: [path-traversal] }
  - { call: resolve-path, clears: [path-traversal] }
  # Nothing is above the root, so what is left can be joined to any folder.
  - { call: "path.{join,resolve}", when: { is: [/] }, clears: [path-traversal] }
  - { call: path.normalize, when: { test: is-rooted }, clears: [path-traversal] }
  - { call: path.normalize().replace, when: { test: strips-parents }, clears: [path-traversal] }
checks:
  - { call: is-path-inside path-is-inside, tests: [path-traversal] }
summaries:
  - { call: "path.{join,resolve,normalize}", joins: /, resolves: true }
  - { call: fs.realpath fs.realpathSync, when: { arguments: 1 }, joins: /, resolves: true }
  - { call: "path.{dirname,format} slash normalize-path", passes: all }
  - { call: path.relative, from: 1, resolves: true }
  - { call: path.extname, builtin: extension }
  - { call: path.parse, passes: part }
  - { call: "path.parse().{base,name,ext}", leaves_out: [path-traversal] }
  - call: >-
      fs.{statSync,lstatSync,existsSync,accessSync,pathExists,mkdtempSync}
      {mime,mime-types}.{lookup,getType,extension,getExtension,contentType}
    passes: nothing
examples:
  path-traversal:
    fires:
      - require("fs").readFileSync("/srv/" + value);
      - await require("fs-extra").copy("/srv/blank.txt", "/srv/" + value);
      - require("rimraf").sync(require("path").join(ROOT, value));
      - require("send")(req, "/srv/" + value).pipe(res);
    quiet:
      - require("fs").readFileSync("/srv/" + require("path").basename(value));
      - require("fs").writeFileSync("/srv/note.txt", value);
      - |-
        require("send")(req, value, { root: "/srv" }).pipe(res);
      - |-
        const file = require("path").resolve(ROOT, value);
        if (!file.startsWith(ROOT + "/")) return res.sendStatus(403);
        res.sendFile(file);
