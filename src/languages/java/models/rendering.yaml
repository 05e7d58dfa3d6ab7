library: the views of web frameworks
language: java
context_entries:
  - { call: "{Model,ModelMap,ExtendedModelMap}*.{addAttribute,put} ModelAndView*.addObject", value: 1 }
  - { call: "{Context,WebContext}().setVariable request.setAttribute", value: 1 }
  - { call: ModelAndView().setViewName, key: "%view", value: 0 }
renders:
  - call: spring.view
    template: 0.%view|0
    context: 0
    parameters: true
    globals: &globals { param: request.getParameterMap(), request: request }
  - { call: ModelAndView, when: { arguments: 2 }, template: 0, context: 1, globals: *globals }
  - { call: ModelAndView, when: { arguments: 3 }, template: 0, picks: named-object, globals: *globals }
  - { call: "{,I,Spring}TemplateEngine().process", template: 0, context: 1, gives: text }
  - { call: "{request,ServletContext()}.getRequestDispatcher", template: 0, parameters: true, globals: *globals }
summaries:
  # It keeps the view's name, for when it is returned.
  - { call: ModelAndView, passes: part, from: 0 }
examples:
  xss:
    fires:
      - |
        --- Find.java
        @Controller class Find {
          @GetMapping("/find") String find(@RequestParam String q, Model model) { model.addAttribute("term", q); return "find"; }
        }
        --- templates/find.html
        <p th:utext="${term}"></p>
    quiet:
      - |
        --- Find.java
        @Controller class Find {
          @GetMapping("/find") String find(@RequestParam String q, Model model) { model.addAttribute("term", q); return "find"; }
        }
        --- templates/find.html
        <p th:text="${term}"></p>
