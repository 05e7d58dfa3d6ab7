# sharp, Jimp and qrcode: a picture holds none of the text that it was made from.
library: images
language: javascript
sinks:
  - { call: "{sharp,jimp}*.{toFile,write,writeAsync} qrcode.toFile", weakness: path-traversal }
summaries:
  - call: "sharp sharp()*.{resize,rotate,extract,toFormat,toBuffer} jimp*.read qrcode.{toDataURL,toString,toBuffer}"
    when: { not: { test: takes-callback } }
    passes: nothing
examples:
  path-traversal:
    fires:
      - await require("sharp")(req.file.buffer).resize(64).toFile("/srv/" + value);
  xss:
    quiet:
      - res.send(`<img src="${await require("qrcode").toDataURL(value)}">`);
