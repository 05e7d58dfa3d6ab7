# With Zepto, cash and AngularJS's jqLite. `$$` and `$jQuery` are a wrapper's parameters.
library: jquery
language: javascript
aliases:
  - {
      name: "$ jQuery window.{$,jQuery} {django,layui}.jQuery Zepto cash-dom angular.element jquery.noConflict()",
      as: jquery,
    }
  - { name: "{$$,$jQuery,$this.$,$self.$}()", as: jquery() }
sinks:
  - { call: "*.html", when: { arguments: 1, test: on-element }, picks: html, untraced: any, weakness: xss }
  # The DOM's own methods of these names take text as text, so nobody gives them tags.
  - call: "*.{append,prepend,before,after,replaceWith,wrap,wrapAll,wrapInner}"
    when: { any: [{ test: on-jquery }, { arguments: 1, kind: markup }] }
    picks: html
    weakness: xss
  - { call: "jquery $$ $jQuery", picks: selector, weakness: xss }
  - { call: "*.{appendTo,prependTo,insertAfter,insertBefore}", when: { arguments: 1 }, picks: selector, weakness: xss }
  - { call: "jquery $$ $jQuery", when: { kind: markup }, argument: 1.html, as: page, weakness: xss }
  - { call: "{jquery,$$,$jQuery}.parseHTML", picks: html, weakness: xss }
  # syntax/plugin-options.ts finds these.
  - { call: "%selector", untraced: any, weakness: xss }
  - { call: "jquery.{globalEval,getScript}", weakness: code-injection }
sanitisers:
  - { call: "{jquery,$$,$jQuery}.{escapeSelector,param}", clears: [xss] }
summaries:
  - { call: "*.{text,val}", when: { arguments: 0, test: on-jquery }, builtin: element-text }
  - call: "*.{attr,data}"
    when: { test: on-jquery, any: [{ arguments: 0 }, { arguments: 1, kind: constant }] }
    builtin: element-attribute
  - { call: "jquery $$ $jQuery", when: { not: { test: takes-callback } }, passes: nothing }
  - call: "*.{text,attr,prop,val,css,data,addClass,removeClass,toggleClass,closest,children,parents,siblings,eq,is}"
    when: { test: on-jquery, not: { test: takes-callback } }
    passes: nothing
  - call: "{jquery,$$,$jQuery}.{ajax,get,post,getJSON} jqXHR*.{done,then,success,always}"
    builtin: jquery-request
  - { call: "{jquery,$$,$jQuery}.each", builtin: jquery-each }
  - { call: "{jquery,$$,$jQuery}.{grep,makeArray,proxy}", returns: 0 }
  - { call: "{jquery,$$,$jQuery}.extend", builtin: merges }
  - { call: "{jquery,$$,$jQuery}.parseJSON", parses: true }
  - { call: "{jquery,$$,$jQuery}.trim", passes: all }
fixes:
  xss: >-
    Set the value with .text() or .attr(), as in $("<td>").text(name). Look a selector up with $(document).find(selector),
    which never makes elements of it.
examples:
  xss:
    fires:
      - |-
        --- page.js
        $("<div>" + location.hash + "</div>").appendTo("body");
      - |-
        --- page.js
        (function ($) { $("#a").find("p").after(location.hash); })(jQuery);
      - |-
        --- page.js
        $.getJSON("/api/note", (note) => $("#note").html(note.body));
      - |-
        --- page.js
        function load($list) {
          $.ajax({ url: "/api/notes", success(notes) { $.each(notes, (at, note) => $list.append("<li>" + note.title)); } });
        }
      - |-
        --- page.js
        $.post("/api/note").fail(warn).done(function (note) { $("#note").prepend(note.body); });
      - |-
        --- page.js
        $("a").on("click", function () { $($(this).attr("data-target")).show(); });
      - |-
        --- page.js
        $("td").each(function () { $(this).html($(this).text().replace(/\n/g, "\n\n")); });
      - |-
        --- page.js
        $("<p>", { html: location.hash });
      - |-
        --- notices.js
        function notify(text) { $("#notices").append("<p>" + text + "</p>"); }
        --- page.js
        $.getJSON("/api/note", (note) => notify(note.title));
    quiet:
      - |-
        --- text.js
        function plain(text) { return text.replace(/&/g, "&amp;").replace(/</g, "&lt;"); }
        --- page.js
        $.getJSON("/api/note", (note) => $("#note").html(plain(note.body)));
      - |-
        --- page.js
        $(location.hash).show();
      - |-
        --- page.js
        $("#a").append($("<p>").text(location.hash));
      - |-
        --- page.js
        $("a").on("click", function () { $(document).find($(this).attr("href")); $("#" + $(this).data("pane")).show(); });
      - |-
        --- page.js
        $.get("/fragment", (page) => $("#main").html(page));
      - |-
        --- page.js
        const escaped = (text) => $("<div>").text(text).html();
        $.getJSON("/api/note", (note) => $("#notes").append(`<li id="${note.id}">${escaped(note.title)}</li>`));
      - |-
        --- page.js
        $.getJSON("/api/notes", (reply) => $(reply.notes).each(show));
      - |-
        --- page.js
        function show(list) { list.append(location.hash); }
  code-injection:
    fires:
      - |-
        --- page.js
        $.globalEval(location.hash.slice(1));
