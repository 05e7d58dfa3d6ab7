# multer, express-fileupload, formidable, multiparty and busboy. A name that the library makes up is not input.
library: uploads
language: javascript
sources:
  - { name: "request.{file,files}*.{originalname,originalFilename,name,buffer,data}" }
  - { name: request.file().filename }
  - { name: "formidable*.parse()*.originalFilename", origin: content }
  # busboy, and so multer, hands its callbacks only the last part of a path.
  - { name: "upload.{originalname,filename}", origin: content, except: [path-traversal] }
parameters:
  - { registered_by: "{formidable,multiparty}*.parse", position: 1, structured: true }
  - { registered_by: "{formidable,multiparty}*.parse", position: 2, is: request.files }
sinks:
  - { call: "request.files*.mv", weakness: path-traversal }
  - { call: storeUpload, argument: 1, weakness: path-traversal }
summaries:
  - { call: multer.diskStorage, builtin: disk-storage }
  - { call: "busboy().on request.busboy.on", when: { is: [file, field] }, registers: true }
  - { call: "{formidable,multiparty}*.parse", when: { of: 1, kind: function }, registers: true }
examples:
  path-traversal:
    fires:
      - require("fs").renameSync(req.file.path, "/srv/" + req.file.originalname);
      - |-
        require("multer").diskStorage({ filename: (req, file, done) => done(null, req.body.name) });
      - require("busboy")({ headers }).on("field", (name, text) => require("fs").createWriteStream("/srv/" + text));
      - require("formidable")().parse(req, (error, fields, files) => require("fs").rm("/srv/" + files.doc[0].originalFilename));
    quiet:
      - require("fs").unlinkSync(req.file.path);
      - |-
        require("multer").diskStorage({ filename: (req, file, done) => done(null, Date.now() + "-" + file.originalname) });
      - require("formidable")().parse(req, (error, fields, files) => require("fs").rm(files.doc[0].filepath));
