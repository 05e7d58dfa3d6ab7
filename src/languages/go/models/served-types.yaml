# A file that is served under the type which its sender chose may be a page, or an SVG image with a script in it.
library: served types
language: go
sinks:
  # A record of an upload keeps its type, or its name, from which the type is guessed.
  - call: "response.Header().{Set,Add} ginContext.Header"
    when:
      matches: (?i)content-?type$
      all: [{ of: 1, matches: '(?i)\.(mime(type)?|contenttype)$|TypeByExtension\(' }]
      mentions: (?i)upload|attachment|avatar
      not: { test: contains-file }
    argument: 1
    untraced: any
    weakness: xss
  - call: "response.Header().{Set,Add} ginContext.Header echoContext.Response().Header().Set fiberContext.Set"
    when: { matches: (?i)content-?type$, all: [{ of: 1, text: '^\x00' }], not: &contained { test: contains-file } }
    argument: 1
    weakness: xss
  - {
      call: "ginContext.Data echoContext.{Blob,Stream}",
      when: { of: 1, text: '^\x00', not: *contained },
      argument: 1,
      weakness: xss,
    }
  - { call: ginContext.DataFromReader, when: { of: 2, text: '^\x00', not: *contained }, argument: 2, weakness: xss }
fixes:
  xss: 'Serve only the types on a fixed list that has no HTML or SVG, or send "Content-Disposition: attachment".'
examples:
  xss:
    fires:
      - |
        _, header, _ := r.FormFile("photo")
        w.Header().Set("Content-Type", header.Header.Get("Content-Type"))
    quiet:
      - |
        w.Header().Set("Content-Disposition", "attachment; filename=last")
        w.Header().Set("Content-Type", value)
      - w.Header().Set("Content-Type", "text/plain; charset="+value)
