library: servlet
language: java
aliases:
  - { name: "{HttpServletRequest,ServletRequest}()", as: request }
  - { name: HttpServletResponse(), as: response }
sources:
  - {
      name: "request.{getParameter,getParameterValues,getParameterMap,getParameterNames,getHeader,getHeaders,getCookies}()",
      many: true,
    }
  - { name: "request.{getQueryString,getInputStream,getReader}()" }
sinks:
  - { call: "response.getWriter().{print,println,write,append}", weakness: xss }
  - { call: response.sendRedirect, weakness: open-redirect }
examples:
  xss:
    fires:
      - |-
        PrintWriter out = response.getWriter();
        out.println("<p>" + value);
    quiet:
      - System.out.println("<p>" + value);
  open-redirect:
    fires:
      - response.sendRedirect(value);
    quiet:
      - response.sendRedirect("/items/" + value);
