library: struts
language: java
aliases:
  - { name: ServletActionContext.getRequest(), as: request }
  - { name: ServletActionContext.getResponse(), as: response }
  - { name: ActionContext.getContext(), as: ActionContext() }
  - { name: ActionContext().getValueStack(), as: ValueStack() }
sources:
  - { name: ActionContext().getParameters(), many: true }
  - { name: FormFile().getFileName(), origin: content }
# An action's setters are given the request's parameters (see handlers.ts), and its other methods read them later.
records:
  - { extends: ActionSupport }
parameters:
  - { type: ActionForm }
  - { decorated: StrutsParameter }
sinks:
  - {
      call: "ValueStack().{findValue,findString,setValue} OgnlUtil().{getValue,setValue,compile}",
      weakness: code-injection,
    }
  - { call: TextParseUtil.translateVariables, argument: [0, 1], weakness: code-injection }
  - { call: ActionRedirect ServletRedirectResult, weakness: open-redirect }
  - { call: ActionForward, when: { arguments: 1, text: '^[^?\0]*\0' }, weakness: path-traversal }
examples:
  code-injection:
    fires:
      - ActionContext.getContext().getValueStack().findValue(ServletActionContext.getRequest().getParameter("field"));
    quiet:
      - ActionContext.getContext().getValueStack().setValue("name", value);
  path-traversal:
    fires:
      - |
        --- Show.java
        class Show extends Action {
          public ActionForward execute(ActionMapping mapping, ActionForm form) { return new ActionForward(((PageForm) form).getPage()); }
        }
  open-redirect:
    fires:
      - new ActionRedirect(value);
