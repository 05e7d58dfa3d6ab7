# HTML that is put together from text, and the widgets that show text as HTML.
library: markup
language: javascript
sinks:
  # syntax/markup-checks.ts finds these.
  - { call: "%markup", picks: built-markup, untraced: any, weakness: xss }
  - call: >-
      toastr.{success,info,warning,error} bootbox.{alert,confirm,prompt} *.{bindPopup,bindTooltip,setHTML,setHtml}
      *.{setPopupContent,setTooltipContent,dangerouslyPasteHTML,insertHtml} {leaflet,L}.{popup,tooltip}*.setContent
    picks: html
    weakness: xss
  - { call: "{sweetalert2,Swal}.fire", argument: [0.html, 0.title, 0.footer], as: page, weakness: xss }
  - { call: "bootbox.{alert,confirm,dialog}", argument: [0.message, 0.title], as: page, weakness: xss }
  - {
      call: "*.{tooltip,popover}",
      when: { of: html, is: [true], all: [{ of: sanitize, is: [false] }] },
      argument: [0.title, 0.content],
      as: page,
      weakness: xss,
    }
  - {
      call: "*.$message *.$notify",
      when: { of: dangerouslyUseHTMLString, is: [true] },
      argument: message,
      as: page,
      weakness: xss,
    }
  - { call: "*.set", when: { is: [html], arguments: 2, test: on-jquery }, picks: second-html, weakness: xss }
  - call: "{lit,lit-html}/directives/unsafe-{html,svg}{,.js}.unsafe{HTML,SVG} {@ember/template,@ember/string,Ember.String}.htmlSafe"
    picks: trusted-html
    untraced: any
    weakness: xss
examples:
  xss:
    fires:
      - |-
        --- page.js
        $.post("/api/note", (reply) => toastr.error(reply.message));
      - |-
        --- page.js
        Swal.fire({ html: location.hash });
    quiet:
      - |-
        --- page.js
        Swal.fire({ text: location.hash });
      - |-
        --- page.js
        export const row = (item) => `<tr id="${item.id}"><td class="${item.status}">${escapeHtml(item.title)}</td></tr>`;
