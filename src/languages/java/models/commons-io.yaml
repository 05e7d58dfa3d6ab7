library: commons-io
language: java
sinks:
  - {
      call: "FileUtils.{readFileToString,readFileToByteArray,writeStringToFile,writeByteArrayToFile,deleteDirectory}",
      weakness: path-traversal,
    }
sanitisers:
  - { call: FilenameUtils.getName, clears: [path-traversal] }
summaries:
  - { call: IOUtils.toString, passes: all }
examples:
  path-traversal:
    fires:
      - FileUtils.readFileToString(new File("/srv", value));
    quiet:
      - FileUtils.readFileToString(new File("/srv", FilenameUtils.getName(value)));
