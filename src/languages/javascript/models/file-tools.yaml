library: packages that are given a file or a page
language: javascript
sinks:
  - { call: "glob glob.{sync,glob,globSync} fast-glob fast-glob.sync globby globby.globby", weakness: path-traversal }
  - { call: mv ncp ncp.ncp cpy, argument: [0, 1], weakness: path-traversal }
  - { call: extract-zip, argument: [0, dir], weakness: path-traversal }
  # These also take a file's bytes, so only a path that is built counts.
  - { call: "sharp jimp*.read {xlsx,exceljs*.xlsx}.readFile", when: { text: '/\x00' }, weakness: path-traversal }
  - { call: nodemailer.createTransport().sendMail, argument: "0.attachments.[].path", weakness: path-traversal }
  - { call: "open-graph-scraper", argument: url, weakness: ssrf }
  - call: link-preview-js.getLinkPreview
    when: { not: { of: resolveDNSHost, kind: given } }
    weakness: ssrf
  - { call: "probe-image-size url-metadata unfurl.js.unfurl @extractus/article-extractor.extract", weakness: ssrf }
examples:
  path-traversal:
    fires:
      - require("glob").sync(`/srv/${value}/*.png`);
      - require("mv")("/tmp/upload", "/srv/" + value, done);
      - |-
        await require("extract-zip")("theme.zip", { dir: "/srv/" + value });
      - await require("sharp")("/srv/" + value).toBuffer();
      - |-
        require("nodemailer").createTransport().sendMail({ attachments: [{ path: value }] });
    quiet:
      - await require("sharp")(Buffer.from(value, "base64")).toBuffer();
      - |-
        require("nodemailer").createTransport().sendMail({ attachments: [{ filename: value, path: "/srv/a.pdf" }] });
  ssrf:
    fires:
      - |-
        await require("open-graph-scraper")({ url: value });
      - await require("link-preview-js").getLinkPreview(value);
    quiet:
      - |-
        await require("open-graph-scraper")({ html: value });
