library: commons-compress
language: java
# With the entries of Ant's, Plexus's, zip4j's and junrar's archives, which are used alike.
aliases:
  - name: >-
      {,Zip,Tar,Jar,Ar,Cpio,SevenZ}ArchiveEntry() TarEntry() *.{getNextTarEntry,getNextZipEntry,getNextArEntry,getNextCPIOEntry}()
    as: ZipEntry()
sources:
  - { name: "ZipEntry().getLinkName() {Local,}FileHeader().{getFileName,getFileNameString}()", origin: content }
summaries:
  - { call: "{ZipFile,SevenZFile,TarFile}().{getEntries,getEntriesInPhysicalOrder}", builtin: archive-entries }
examples:
  path-traversal:
    fires:
      - TarArchiveEntry entry = tar.getNextTarEntry(); Files.copy(tar, Path.of("/srv").resolve(entry.getName()));
    quiet:
      - |
        Path file = Path.of("/srv").resolve(tar.getNextTarEntry().getName()).normalize();
        if (file.startsWith("/srv")) Files.copy(tar, file);
