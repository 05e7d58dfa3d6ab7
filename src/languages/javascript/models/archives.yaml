# The names of an archive's entries. yauzl refuses a name that leaves the folder, and JSZip mends one.
library: archives
language: javascript
sources:
  - { name: "adm-zip().getEntries() unzipper.Open.*().files decompress()", origin: content, many: true }
  - { name: "*.pipe().on.entry {unzipper,unzip,unzip-stream,tar,tar-stream}*.on.entry", origin: content }
  - { name: "*.unsafeOriginalName", origin: content }
  - { name: "{$zipfile,$zipFile,yauzl*}.on.entry jszip*.loadAsync().files", origin: content, except: [path-traversal] }
parameters:
  - { function: onentry onReadEntry, position: 0, origin: content }
sinks:
  - call: "adm-zip().{extractAllTo,addLocalFile,addLocalFolder,writeZip} archiver().{file,directory}"
    weakness: path-traversal
  - { call: "tar.{x,extract}", argument: cwd|C, weakness: path-traversal }
examples:
  path-traversal:
    fires:
      - for (const entry of new (require("adm-zip"))(UPLOAD).getEntries()) require("fs").writeFileSync("/srv/" + entry.entryName, "");
      - require("fs").createReadStream(UPLOAD).pipe(require("unzipper").Parse()).on("entry", (entry) => require("fs").createWriteStream("/srv/" + entry.path));
      - require("tar-stream").extract().on("entry", (header) => require("fs").createWriteStream("/srv/" + header.name));
    quiet:
      - for (const entry of new (require("adm-zip"))(UPLOAD).getEntries()) require("fs").writeFileSync("/srv/" + require("path").basename(entry.entryName), "");
      - require("yauzl").open(UPLOAD, (error, zipfile) => zipfile.on("entry", (entry) => require("fs").createWriteStream("/srv/" + entry.fileName)));
