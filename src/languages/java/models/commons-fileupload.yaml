library: commons-fileupload
language: java
aliases:
  - { name: "FileItemStream() FileItemInput() DiskFileItem() request.getFileItem()", as: FileItem() }
sources:
  - { name: FileItem().getName(), origin: content }
  - { name: "FileItem().{getString,getInputStream,openStream,getFieldName,getContentType}()" }
sinks:
  - { call: FileItem().write, weakness: path-traversal }
examples:
  path-traversal:
    fires:
      - |
        for (FileItem item: upload.parseRequest(request)) item.write(new File("/srv", item.getName()));
    quiet:
      - |
        for (FileItem item: upload.parseRequest(request)) item.write(new File("/srv", FilenameUtils.getName(item.getName())));
