library: stapler
language: java
aliases:
  - { name: "StaplerRequest{,2}() Stapler.getCurrentRequest{,2}()", as: request }
  - { name: "StaplerResponse{,2}() Stapler.getCurrentResponse{,2}()", as: response }
sources:
  - { name: request.getSubmittedForm(), many: true }
  - { name: "request.{getRestOfPath,getOriginalRestOfPath}()", except: [ssrf, open-redirect] }
parameters:
  - { annotated: QueryParameter JsonBody }
sinks:
  - {
      call: "FormValidation.{errorWithMarkup,warningWithMarkup,okWithMarkup} HttpResponses.{html,literalHtml}",
      weakness: xss,
    }
  - { call: response.sendRedirect2 HttpRedirect HttpResponses.redirectTo, weakness: open-redirect }
  - { call: FilePath().child, weakness: path-traversal }
sanitisers:
  - { call: "Util.{escape,xmlEscape} Functions.htmlAttributeEscape", clears: [xss] }
  - { call: "Util.{rawEncode,fullEncode}", clears: [xss, ssrf, open-redirect, path-traversal] }
checks:
  - { call: Util.isSafeToRedirectTo, tests: [open-redirect] }
summaries:
  - { call: "Util.{fixEmpty,fixEmptyAndTrim,fixNull}", returns: 0 }
  - { call: "FormValidation.{error,warning,ok}", passes: nothing }
examples:
  xss:
    fires:
      - |
        --- Step.java
        class Step { public FormValidation doCheckName(@QueryParameter String name) { return FormValidation.errorWithMarkup("<b>" + name); } }
    quiet:
      - FormValidation.errorWithMarkup("<b>" + Util.escape(value));
  open-redirect:
    fires:
      - new HttpRedirect(Stapler.getCurrentRequest().getParameter("from"));
    quiet:
      - if (Util.isSafeToRedirectTo(value)) new HttpRedirect(value);
  path-traversal:
    fires:
      - FilePath workspace = build.getWorkspace(); workspace.child(value);
