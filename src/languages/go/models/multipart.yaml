library: mime/multipart
language: go
aliases:
  - { name: request.FormFile.second(), as: multipart.FileHeader() }
  - { name: request.MultipartForm multipart.Reader().ReadForm(), as: multipart.Form() }
  - { name: request.MultipartReader() multipart.NewReader(), as: multipart.Reader() }
  - { name: "multipart.Reader().{NextPart,NextRawPart}()", as: multipart.Part() }
sources:
  - { name: multipart.Form().Value, many: true }
  - { name: "multipart.Form().File multipart.{FileHeader,Part}().Header", origin: content, many: true }
  - name: request.FormFile.first() multipart.FileHeader().{Filename,Open()} multipart.Part().{FileName,FormName}()
    origin: content
summaries:
  - { call: request.FormFile mime.ParseMediaType, builtin: each-result }
  - { call: "mime.ParseMediaType.{first,second}", passes: part }
examples:
  path-traversal:
    fires:
      - |
        _, header, err := r.FormFile("photo")
        if err != nil { return }
        os.Create("/srv/" + header.Filename)
      - |
        _, fields, _ := mime.ParseMediaType(r.Header.Get("Content-Disposition"))
        os.Create("/srv/" + fields["filename"])
    quiet:
      - |
        _, header, _ := r.FormFile("photo")
        os.Create("/srv/" + newID() + filepath.Ext(header.Filename))
