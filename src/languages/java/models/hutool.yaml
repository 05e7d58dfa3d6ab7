library: Hutool and Unirest
language: java
sinks:
  - call: >-
      FileUtil.{del,clean,mkdir,touch,readBytes,readString,readUtf8String,readLines,readUtf8Lines,getInputStream,getOutputStream}
    weakness: path-traversal
  - { call: "FileUtil.{writeBytes,writeString,writeUtf8String,writeFromStream}", argument: 1, weakness: path-traversal }
  - call: >-
      HttpUtil.{get,post,createGet,createPost,downloadFile,downloadBytes,downloadString} HttpRequest.{get,post,put,delete}
      Unirest.{get,post,put,patch,delete,head}
    weakness: ssrf
sanitisers:
  - { call: "{FileUtil,FileNameUtil}.{getName,mainName,extName,cleanInvalid}", clears: [path-traversal] }
examples:
  path-traversal:
    fires: ['FileUtil.del("/srv/" + value);', 'FileUtil.writeUtf8String("done", "/srv/" + value);']
    quiet: ['FileUtil.del("/srv/" + FileUtil.getName(value));', 'FileUtil.writeUtf8String(value, "/srv/note");']
  ssrf:
    fires: ["HttpUtil.get(value);", "Unirest.get(value).asString();"]
    quiet: ['HttpUtil.post("https://example.com/hook", value);']
