library: Markdown renderers and bluemonday
language: go
aliases:
  - { name: goldmark.New(), as: goldmark.Markdown() }
sanitisers:
  - { call: "bluemonday.*.{Sanitize,SanitizeBytes,SanitizeReader} sanitize.HTML", clears: [xss] }
summaries:
  # These let the HTML in their source through.
  - {
      call: "blackfriday.{Run,Markdown,MarkdownBasic,MarkdownCommon,MarkdownOptions} markdown.{ToHTML,Render} {lute.New(),lute.Lute()}.{Markdown,MarkdownStr}",
      builtin: page,
    }
  - { call: goldmark.New, when: { test: allows-raw-html }, marks: raw-html }
  - { call: goldmark.Markdown().Convert, when: { of: receiver, marked: raw-html }, fills: 1 }
  - { call: "parser.*.Parse", when: { spelled: '^parser\.NewWithExtensions\(\)' }, passes: all }
examples:
  xss:
    fires:
      - w.Write(blackfriday.Run([]byte(value)))
      - |
        var page bytes.Buffer
        goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(value), &page)
        template.HTML(page.String())
    quiet:
      - w.Write(bluemonday.UGCPolicy().SanitizeBytes(blackfriday.Run([]byte(value))))
      - |
        var page bytes.Buffer
        goldmark.New().Convert([]byte(value), &page)
        template.HTML(page.String())
