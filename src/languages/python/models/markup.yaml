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
  - { call: mistune.markdown, when: { not: { of: escape, is: [false] } }, clears: [xss] }
  - { call: "markdown_it.MarkdownIt()*.{render,renderInline}", when: { of: receiver, marked: no html }, clears: [xss] }
  - {
      call: "cmarkgfm.{markdown_to_html,github_flavored_markdown_to_html}",
      when: { not: { of: options|1, matches: UNSAFE } },
      clears: [xss],
    }
  - { call: slugify.slugify, clears: all }
summaries:
  - { call: "{flask,markupsafe}.Markup", joins: "" }
  - {
      call: markdown_it.MarkdownIt,
      when: { any: [{ of: html, is: [false] }, { is: [js-default, zero] }] },
      marks: no html,
    }
  - call: >-
      {markdown,markdown2,mistune,mistletoe}.markdown {markdown,markdown2}.Markdown().convert {mistune,misaka}.html
      markdown_it.MarkdownIt()*.{render,renderInline} commonmark.commonmark marko.convert marko.Markdown().convert
      cmarkgfm.{markdown_to_html,github_flavored_markdown_to_html} markdownx.utils.markdownify textile.textile bleach.linkify
    passes: all
    from: 0|text
  - { call: "pygments.highlight", passes: nothing }
examples:
  xss:
    fires:
      - |-
        import markdown
        return markdown.markdown(value)
      - |-
        from markdown_it import MarkdownIt
        return MarkdownIt().render(value)
      - |-
        import mistune
        return mistune.markdown(value, escape=False)
    quiet:
      - |-
        from markdown_it import MarkdownIt
        return MarkdownIt("commonmark", {"html": False}).render(value)
      - |-
        import mistune
        return mistune.markdown(value)
      - |-
        import markdown, nh3
        return nh3.clean(markdown.markdown(value))
      - |-
        from markupsafe import Markup
        return Markup("<b>{}</b>").format(value)
