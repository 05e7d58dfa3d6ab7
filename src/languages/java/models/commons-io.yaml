library: commons-io
language: java
sinks:
  - call: >-
      FileUtils.{readFileToString,readFileToByteArray,readLines,lineIterator,openInputStream,openOutputStream,listFiles}
      FileUtils.{write,writeStringToFile,writeByteArrayToFile,writeLines,touch,forceMkdir,forceMkdirParent}
      FileUtils.{delete,deleteDirectory,deleteQuietly,forceDelete,cleanDirectory}
    weakness: path-traversal
  - call: FileUtils.{copyFile,copyDirectory,copyFileToDirectory,copyToDirectory,moveFile,moveDirectory,moveFileToDirectory}
    argument: [0, 1]
    weakness: path-traversal
  - { call: "FileUtils.{copyInputStreamToFile,copyToFile,copyURLToFile}", argument: 1, weakness: path-traversal }
  - {
      call: "FileUtils.copyURLToFile IOUtils.{toString,toByteArray}",
      when: { matches: '^UR[LI]\(\)$' },
      weakness: ssrf,
    }
  - call: IOUtils.write
    when: { of: 1, matches: '^response\.get', not: { test: serves-data } }
    weakness: xss
sanitisers:
  - { call: "FilenameUtils.{getName,getBaseName,getExtension}", clears: [path-traversal] }
checks:
  - { call: FileUtils.directoryContains, argument: 1, tests: [path-traversal] }
summaries:
  - {
      call: "IOUtils.{toString,toByteArray,toCharArray,toInputStream,readLines,buffer}",
      when: { not: { matches: '^UR[LI]\(\)$' } },
      passes: all,
      from: 0,
    }
  - { call: "FilenameUtils.{removeExtension,getPath,getFullPath,separatorsToUnix,separatorsToSystem}", passes: all }
  - { call: "FilenameUtils.{normalize,normalizeNoEndSeparator,concat}", resolves: true }
  - { call: FileUtils.getFile, joins: / }
  - {
      call: "IOUtils.{copy,copyLarge}",
      when: { of: 1, matches: '^(ByteArrayOutputStream|StringWriter)\(\)$' },
      fills: 1,
    }
  - { call: FileUtils.byteCountToDisplaySize, passes: nothing }
examples:
  path-traversal:
    fires:
      - FileUtils.readFileToString(new File("/srv", value));
      - FileUtils.copyInputStreamToFile(stream, FileUtils.getFile("/srv", value));
      - new FileReader(IOUtils.toString(request.getInputStream(), UTF_8));
    quiet:
      - FileUtils.readFileToString(new File("/srv", FilenameUtils.getName(value)));
      - FileUtils.copyInputStreamToFile(request.getInputStream(), new File("/srv/upload"));
  ssrf:
    fires:
      - IOUtils.toByteArray(new URL(value));
  xss:
    fires:
      - IOUtils.write("<p>" + value, response.getOutputStream(), UTF_8);
