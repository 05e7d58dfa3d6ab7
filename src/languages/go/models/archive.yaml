library: archive/zip and archive/tar
language: go
aliases:
  - { name: "zip.{NewReader,OpenReader,ReadCloser}() zip.Reader().Reader", as: zip.Reader() }
  - { name: tar.NewReader(), as: tar.Reader() }
  - { name: tar.Reader().Next(), as: tar.Header() }
  - { name: zip.File().FileHeader, as: zip.File() }
sources:
  - { name: zip.Reader().File, origin: content, many: true }
  - { name: "zip.File().Name tar.Header().{Name,Linkname}", origin: content }
summaries:
  # The name in a FileInfo has no folder.
  - { call: "{zip,tar}.NewReader *.FileInfo", passes: nothing }
sinks:
  - { call: zip.OpenReader, weakness: path-traversal }
examples:
  path-traversal:
    fires:
      - |
        archive, _ := zip.OpenReader("upload.zip")
        for _, entry := range archive.File { os.Create(filepath.Join("/srv", entry.Name)) }
      - |
        header, _ := tar.NewReader(r.Body).Next()
        os.Create(filepath.Join("/srv", header.Name))
    quiet:
      - |
        header, _ := tar.NewReader(r.Body).Next()
        if !filepath.IsLocal(header.Name) { return }
        os.Create(filepath.Join("/srv", header.Name))
      - |
        archive, _ := zip.OpenReader("upload.zip")
        for _, entry := range archive.File {
          name := filepath.Join(folder, entry.Name)
          if !strings.HasPrefix(name, filepath.Clean(folder)+string(os.PathSeparator)) { continue }
          os.Create(name)
        }
