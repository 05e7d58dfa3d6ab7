# A template escapes what it is given, so what it renders holds no live input.
library: template-engines
language: javascript
sinks:
  - call: >-
      {ejs,pug,jade}.{render,compile} handlebars.compile handlebars.create().compile nunjucks*.{renderString,compile}
      {lodash,underscore,dot}.template dot.compile eta*.renderString {swig,swig-templates}.{render,compile}
      art-template.{render,compile}
    weakness: template-injection
  - { call: "{ejs,pug,jade}.renderFile pug.compileFile", weakness: path-traversal }
  - { call: "handlebars.SafeString nunjucks.runtime.SafeString", weakness: xss }
sanitisers:
  - { call: "handlebars.{,Utils.}escapeExpression ejs.escapeXML mustache.escape", clears: [xss] }
summaries:
  # A template keeps its name or its text, for the call that fills it.
  - { call: "{ejs,pug,handlebars}.compile pug.compileFile", passes: part, from: 0 }
  - { call: handlebars.compile, when: { of: noEscape, is: [true] }, marks: unescaped }
  - { call: "{ejs,pug,jade,handlebars,nunjucks}.compile() pug.compileFile() nunjucks*.render", passes: nothing }
  - { call: mustache.render, passes: all, from: 0 }
examples:
  template-injection:
    fires:
      - require("ejs").render("<p>" + value + "</p>");
      - new (require("nunjucks").Environment)().renderString(value, {});
    quiet:
      - |-
        require("ejs").render("<p><%= name %></p>", { name: value });
      - |-
        res.render("page", { name: value });
  xss:
    fires:
      - new (require("handlebars").SafeString)("<b>" + value + "</b>");
    quiet:
      - res.send(require("handlebars").compile("<p>{{this}}</p>")(value));
      - res.send(require("mustache").render("<p>{{.}}</p>", value));
  path-traversal:
    fires:
      - require("ejs").renderFile("views/" + value, {});
