# A file that is served under the type which its sender chose may be a page, or an SVG image with a script in it.
library: served types
language: java
sinks:
  # A record of an upload keeps its type, or its name, from which the type is guessed.
  - call: response.setContentType
    when:
      {
        matches: '\.get(Mime|MIME|Content)Type\(\)$',
        mentions: (?i)upload|attachment|avatar,
        not: { test: contains-file },
      }
    untraced: any
    weakness: xss
  - call: "response.{setHeader,addHeader} ResponseEntity.*.header"
    when: { matches: "(?i)content[-_]type$", all: [{ of: 1, text: '^\x00' }], not: &contained { test: contains-file } }
    argument: 1
    weakness: xss
  - {
      call: "ResponseEntity.*.contentType Response.*.type",
      when: { kind: input, text: '^\x00', not: *contained },
      weakness: xss,
    }
summaries:
  - { call: "MediaType.{parseMediaType,valueOf}", passes: all }
fixes:
  xss: 'Serve only the types on a fixed list that has no HTML or SVG, or send "Content-Disposition: attachment".'
examples:
  xss:
    fires:
      - response.setHeader("Content-Type", value);
      - return ResponseEntity.ok().contentType(MediaType.parseMediaType(value)).body(picture);
    quiet:
      - |-
        return ResponseEntity.ok().contentType(MediaType.parseMediaType(value))
            .header("Content-Disposition", "attachment; filename=last").body(picture);
