library: io and bufio
language: go
summaries:
  - call: >-
      {io,ioutil}.{ReadAll,NopCloser} io.{LimitReader,TeeReader,NewSectionReader} bufio.{NewReader,NewReaderSize,NewScanner}
      {gzip,zlib,flate,bzip2,csv,transform,charset}.NewReader
    passes: all
    from: 0
  - { call: io.MultiReader, passes: all }
  - { call: "io.{Copy,CopyN,CopyBuffer}", when: { test: to-buffer }, fills: 0 }
  - { call: "io.{ReadFull,ReadAtLeast}", fills: 1 }
  - { call: "*.Read", when: { of: receiver, kind: input, arguments: 1 }, fills: 0 }
examples:
  command-injection:
    fires:
      - |
        lines := bufio.NewScanner(r.Body)
        for lines.Scan() { exec.Command("sh", "-c", lines.Text()) }
      - |
        var script bytes.Buffer
        io.Copy(&script, io.LimitReader(r.Body, 4096))
        exec.Command("sh", "-c", script.String())
      - |
        script := make([]byte, 512)
        size, _ := r.Body.Read(script)
        exec.Command("sh", "-c", string(script[:size]))
    quiet:
      - |
        file, _ := os.CreateTemp("", "upload")
        io.Copy(file, r.Body)
        exec.Command("sh", "-c", "wc "+file.Name())
