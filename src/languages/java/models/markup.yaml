# HTML that is put together from text and a value of which nothing is known.
library: markup
language: java
sinks:
  - call: "{StringBuilder,StringBuffer}()*.append response.getWriter().{print,println,write} PrintWriter().{print,println,write}"
    when:
      {
        arguments: 1,
        text: '(?i)(title|alt|value)=.\x00|>\x00</(a|b|p|h\d|td|li|div|span|option)>',
        not: { kind: input },
      }
    untraced: any
    weakness: xss
examples:
  xss:
    untraced:
      - new StringBuilder().append("<td>" + row.title() + "</td>");
    quiet:
      - new StringBuilder().append("<td>" + 3 + "</td>");
      - new StringBuilder().append("<td>" + HtmlUtils.htmlEscape(row.title()) + "</td>");
      - new StringBuilder().append("List<" + row.type() + ">");
