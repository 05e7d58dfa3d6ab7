library: markup
language: python
sinks:
  - { call: "{markupsafe,flask,jinja2}.Markup", weakness: xss }
sanitisers:
  - call: >-
      {markupsafe,flask,jinja2}.escape markupsafe.escape_silent markupsafe.Markup.escape {bleach,nh3}.{clean,clean_text}
      {bleach,bleach.sanitizer,nh3}.Cleaner().clean html_sanitizer.Sanitizer().sanitize
    clears: [xss]
  # Markup escapes what is put into it.
  - { call: "{markupsafe,flask}.Markup().{format,join}", clears: [xss] }
  - { call: "markdown2.markdown", when: { of: safe_mode, kind: given }, clears: [xss] }
  - { call: slugify.slugify, clears: all }
summaries:
  - { call: "{flask,markupsafe}.Markup", joins: "" }
  - call: "{markdown,markdown2}.markdown markdown.Markdown().convert mistune.html bleach.linkify"
    passes: all
    from: 0|text
  - { call: "pygments.highlight", passes: nothing }
examples:
  xss:
    fires:
      - |-
        import markdown
        return markdown.markdown(value)
    quiet:
      - |-
        import markdown, nh3
        return nh3.clean(markdown.markdown(value))
      - |-
        from markupsafe import Markup
        return Markup("<b>{}</b>").format(value)
