library: jquery
language: javascript
aliases:
  - { name: "$ jQuery window.{$,jQuery}", as: jquery }
sinks:
  - { call: "{jquery,$$,$jQuery}()*.{html,append,prepend,before,after,replaceWith,wrap}", as: page, weakness: xss }
  # Text is a selector unless it holds a tag.
  - { call: jquery $$ $jQuery, when: { kind: markup }, as: page, weakness: xss }
  - { call: "jquery.{globalEval,getScript}", weakness: code-injection }
summaries:
  - call: "jquery $$ $jQuery {jquery,$$,$jQuery}()*.{text,attr,prop,val,css,data,addClass,removeClass}"
    when: { not: { test: takes-callback } }
    passes: nothing
  - { call: jquery.trim, passes: all }
sources:
  - name: "jquery.{ajax,get,post,getJSON}()"
    origin: content
    many: true
    except: [ssrf, open-redirect, path-traversal, argument-injection, prototype-pollution]
examples:
  xss:
    fires:
      - |-
        --- page.js
        $("<div>" + location.hash + "</div>").appendTo("body");
      - |-
        --- page.js
        (function ($) { $("#a").find("p").after(location.hash); })(jQuery);
    quiet:
      - |-
        --- page.js
        $(location.hash).show();
      - |-
        --- page.js
        $("#a").append($("<p>").text(location.hash));
