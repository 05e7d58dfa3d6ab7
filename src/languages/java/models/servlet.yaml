library: servlet
language: java
aliases:
  - name: >-
      {Http,}ServletRequest{,Wrapper}() {Portlet,Action,Render,Resource}Request() SlingHttpServletRequest()
      {PageContext,AsyncContext}().getRequest() pageContext.getRequest() request.getRequest()
    as: request
  - name: >-
      {Http,}ServletResponse{,Wrapper}() {Render,Resource}Response() SlingHttpServletResponse()
      {PageContext,AsyncContext}().getResponse() pageContext.getResponse() response.getResponse()
    as: response
  - {
      name: "JspWriter() {PageContext,JspContext,getJspContext}().getOut() pageContext.getOut()",
      as: response.getWriter(),
    }
  - { name: "response.getWriter().{append,printf,format}()", as: response.getWriter() }
  - { name: ServletOutputStream(), as: response.getOutputStream() }
  - { name: request.getSession(), as: HttpSession() }
  - { name: request.getPart(), as: Part() }
  - { name: "getServletContext() *.getServletContext()", as: ServletContext() }
sources:
  - name: request.{getParameter,getParameterValues,getParameterMap,getParameterNames,getHeader,getHeaders,getHeaderNames,getCookies}()
    many: true
  - {
      name: "request.{getQueryString,getInputStream,getReader,getPathInfo,getPathTranslated,getContentType,getRequestedSessionId}()",
    }
  # These start with this site's own address or path.
  - { name: "request.{getRequestURI,getRequestURL}()", except: [ssrf, open-redirect] }
  - { name: request.getServletPath(), except: [ssrf, open-redirect, path-traversal] }
  - { name: "Part().{getInputStream,getHeader,getHeaders,getContentType}()" }
  - { name: Part().getSubmittedFileName(), origin: content }
parameters:
  - { decorated: OnMessage, type: "String byte[] ByteBuffer Reader InputStream" }
sinks:
  - call: response.{getWriter,getOutputStream}().{print,println,write,append,writeBytes,writeUTF}
    when: &page { not: { any: [{ test: serves-data }, { of: receiver, marked: data }] } }
    weakness: xss
  - { call: "response.{getWriter,getOutputStream}().{printf,format}", picks: formatted, when: *page, weakness: xss }
  - { call: response.setContentType, when: { text: '^\0', not: { test: serves-data } }, weakness: xss }
  # Containers escape the message, unless an error page prints it as it is. Markup in it shows that one does.
  - { call: response.sendError, argument: 1, when: { of: 1, kind: markup }, weakness: xss }
  - { call: response.sendRedirect, weakness: open-redirect }
  - {
      call: "response.{setHeader,addHeader}",
      argument: 1,
      when: { matches: '(?i)(^|\.)location$' },
      weakness: open-redirect,
    }
  - call: "{request,ServletContext()}.getRequestDispatcher {PageContext(),pageContext}.{forward,include}"
    when: { text: '^[^?\0]*\0' }
    weakness: path-traversal
  - { call: "ServletContext().{getResource,getResourcePaths} Part().write", weakness: path-traversal }
  - { call: Cookie().setSecure, when: { is: [false] }, weakness: insecure-cookie }
  - {
      call: Cookie().setHttpOnly,
      when: { is: [false], all: [{ of: receiver, marked: login }] },
      weakness: insecure-cookie,
    }
  - { call: response.addCookie, when: { marked: login, not: { marked: settled } }, weakness: insecure-cookie }
  - {
      call: "{SessionCookieConfig,*.getSessionCookieConfig}().{setSecure,setHttpOnly}",
      when: { is: [false] },
      weakness: insecure-cookie,
    }
summaries:
  - { call: "{request,HttpSession(),ServletContext()}.setAttribute", saves: { in: request, under: 0, value: 1 } }
  - { call: "{request,HttpSession(),ServletContext()}.getAttribute", loads: { in: request, under: 0 } }
  - { call: "response.{encodeURL,encodeRedirectURL,encodeUrl,encodeRedirectUrl}", returns: 0 }
  - { call: "{ServletContext(),request}.getRealPath", passes: all, from: 0 }
  - {
      call: response.setContentType,
      when: { matches: "(?i)json|plain|csv|octet.stream|pdf|^image/(png|jpeg|gif)" },
      marks: data,
    }
  - {
      call: Cookie,
      when: { test: names-login-cookie, not: { any: [{ of: 1, is: [""] }, { of: 1, text: ^null$ }] } },
      marks: login,
    }
  - { call: Cookie().setSecure, marks: settled }
  - { call: Cookie().setMaxAge, when: { is: [0] }, marks: settled }
examples:
  xss:
    fires:
      - |
        PrintWriter out = response.getWriter();
        out.println("<p>" + value);
      - response.getWriter().append("<p>").append(value);
      - response.getWriter().printf(Locale.ROOT, "<p>%s</p>", value);
      - response.getWriter().format(value, 1);
      - response.getWriter().write(value.toCharArray(), 0, 9);
      - response.getOutputStream().write(value.getBytes(UTF_8));
      - Writer out = new BufferedWriter(new OutputStreamWriter(response.getOutputStream(), UTF_8)); out.write(value);
      - |
        for (Cookie each: request.getCookies()) response.getWriter().print(each.getValue());
      - response.getWriter().print(request.getHeaderNames().nextElement());
      - response.getWriter().print(URLDecoder.decode(request.getRequestURI(), "UTF-8"));
      - response.setContentType(value);
      - response.sendError(404, "<b>No page " + value + "</b>");
      - request.getSession().setAttribute("nickname", value); response.getWriter().print(request.getSession().getAttribute("nickname"));
    quiet:
      - System.out.println("<p>" + value);
      - response.setContentType("application/json"); response.getWriter().print(value);
      - response.setHeader("Content-Disposition", "attachment"); response.getOutputStream().write(value.getBytes());
      - response.getWriter().printf("<p>%d</p>", value.length());
      - response.setContentType("text/plain; charset=" + value);
      - response.sendError(404, "No page " + value);
      - request.setAttribute("asked", value); response.getWriter().print(request.getAttribute("greeting"));
      - response.getWriter().print(request.getContextPath());
  open-redirect:
    fires:
      - response.sendRedirect(value);
      - response.sendRedirect(response.encodeRedirectURL(value));
      - response.setHeader("Location", value);
    quiet:
      - response.sendRedirect("/items/" + value);
      - response.sendRedirect(request.getContextPath() + "/items?q=" + value);
      - response.setHeader("ETag", value);
  path-traversal:
    fires:
      - request.getRequestDispatcher("/pages/" + value).forward(request, response);
      - new FileInputStream(getServletContext().getRealPath(request.getPathInfo()));
      - |
        for (Part part: request.getParts()) part.write("/srv/" + part.getSubmittedFileName());
    quiet:
      - request.getRequestDispatcher("/search.jsp?q=" + value).forward(request, response);
      - Files.copy(request.getPart("file").getInputStream(), Path.of("/srv/upload"));
  insecure-cookie:
    fires:
      - response.addCookie(new Cookie("session_id", newId()));
      - Cookie cart = new Cookie("cart", "1"); cart.setSecure(false); response.addCookie(cart);
    quiet:
      - Cookie login = new Cookie("session_id", newId()); login.setSecure(true); response.addCookie(login);
      - response.addCookie(new Cookie("session_id", null));
      - response.addCookie(new Cookie("theme", "dark"));
