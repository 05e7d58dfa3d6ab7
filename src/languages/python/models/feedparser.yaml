library: feedparser
language: python
sources:
  # It strips script from the markup of a feed.
  - { name: "feedparser.parse().{entries,feed}", origin: content, except: [xss] }
sinks:
  - { call: feedparser.parse, picks: location, weakness: ssrf }
examples:
  ssrf:
    fires:
      - |-
        import feedparser
        feedparser.parse(value)
    quiet:
      - |-
        import feedparser
        feedparser.parse(request.files["feed"])
  path-traversal:
    fires:
      - |-
        import feedparser
        for entry in feedparser.parse(FEED_URL).entries:
            open(f"/srv/episodes/{entry.title}.mp3", "wb")
