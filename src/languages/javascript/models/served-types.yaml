# A file that is served under the type which its sender chose may be a page, or an SVG image with a script in it.
library: served types
language: javascript
sources:
  - { name: "request.{file,files}*.{mimetype,type}" }
  - { name: upload.mimetype }
sinks:
  # A record of an upload keeps its type, or its name, from which the type is guessed.
  - call: "{response,reply,context}.{set,header,setHeader}"
    when:
      text: (?i)^content-type$
      all:
        [
          {
            of: 1,
            matches: &kept '(?i)\.(mime(_?type)?|content_?type)$|mime[\w-]{0,6}\.(lookup|getType|contentType)\(',
          },
        ]
      mentions: &upload (?i)upload|attachment|avatar
      not: { test: contains-file }
    argument: 1
    untraced: any
    weakness: xss
  - call: "{response,reply}.{type,contentType} context.type="
    when: { matches: *kept, mentions: *upload, not: { test: contains-file } }
    untraced: any
    weakness: xss
  - call: "{response,reply}.{type,contentType} context.type="
    when: { text: '^\x00', not: &contained { test: contains-file } }
    as: page
    weakness: xss
  - call: "{response,reply,context}.{set,header,setHeader}"
    when: { text: (?i)^content-type$, all: [{ of: 1, text: '^\x00' }], not: *contained }
    argument: 1
    weakness: xss
  - call: "{response,reply}.{set,header,headers,writeHead}"
    when: { of: Content-Type|content-type, text: '^\x00', not: *contained }
    argument: Content-Type|content-type
    weakness: xss
  - call: Response next/server.NextResponse
    when: { of: headers.Content-Type|headers.content-type, text: '^\x00', not: *contained }
    argument: headers.Content-Type|headers.content-type
    weakness: xss
fixes:
  xss: 'Serve only the types on a fixed list that has no HTML or SVG, or send "Content-Disposition: attachment".'
examples:
  xss:
    fires:
      - res.type(req.file.mimetype).end(picture);
      - |-
        --- server.js
        const File = require("mongoose").model("File", schema);
        app.post("/files", (req, res) => File.create({ kind: req.file.mimetype }));
        app.get("/files/last", async (req, res) => res.setHeader("Content-Type", (await File.findOne()).kind));
    quiet:
      - res.attachment().type(req.file.mimetype).end(picture);
      - if (["image/png", "image/jpeg"].includes(value)) res.setHeader("Content-Type", value);
      - res.setHeader("Content-Type", "text/plain; charset=" + value);
