library: spring-web
language: java
# The parameters of routes, and where their results go, are worked out in handlers.ts.
aliases:
  - name: >-
      {Web,NativeWeb,ServletWeb,MultipartHttpServlet,Multipart}Request() ContentCachingRequestWrapper()
      {ServletRequestAttributes,RequestContextHolder.*}().getRequest()
    as: request
  - { name: "ServletRequestAttributes().getResponse() ContentCachingResponseWrapper()", as: response }
  - { name: "request.getFile() CommonsMultipartFile()", as: MultipartFile() }
  - { name: ServerWebExchange().getRequest(), as: ServerHttpRequest() }
  - { name: "{RestOperations,TestRestTemplate,AsyncRestTemplate}() RestTemplateBuilder*.build()", as: RestTemplate() }
  - name: >-
      UriComponentsBuilder.{fromUriString,fromHttpUrl,fromUri}()
      UriComponentsBuilder().{path,pathSegment,query,queryParam,queryParams,replaceQueryParam,fragment,port,encode}()
      UriComponentsBuilder().{build,buildAndExpand,expand}() UriComponents()
    as: UriComponentsBuilder()
sources:
  - { name: "MultipartFile().getOriginalFilename() FilePart().filename()", origin: content }
  - {
      name: "MultipartFile().{getBytes,getInputStream,getContentType}() request.{getContentAsByteArray,getContentAsString}()",
    }
  - {
      name: "ServletRequestUtils.{getStringParameter,getStringParameters,getRequiredStringParameter}() WebUtils.getCookie()",
    }
  - {
      name: "UrlPathHelper().{getPathWithinApplication,getLookupPathForRequest,getRequestUri}()",
      except: [ssrf, open-redirect],
    }
  - {
      name: "ServerRequest().{queryParam,pathVariable,param,body,bodyToMono,bodyToFlux,formData}() TextMessage().getPayload()",
    }
  - name: >-
      ServerRequest().{queryParams,pathVariables,params,headers,cookies}()
      ServerHttpRequest().{getQueryParams,getHeaders,getCookies}() ServerWebExchange().getFormData()
    many: true
  - { name: "ServerRequest().{path,uri}() ServerHttpRequest().{getPath,getURI}()", except: [ssrf, open-redirect] }
parameters:
  - { type: MultipartFile, is: MultipartFile() }
  - { type: FilePart, is: FilePart() }
  - { registered_by: "RouterFunctions.route *.{andRoute,GET,POST,PUT,PATCH,DELETE}", position: 0, is: ServerRequest() }
sinks:
  - { call: route.page, as: page, weakness: xss }
  - { call: route.body spring.view, when: { kind: markup }, weakness: xss }
  - call: ResponseEntity ResponseEntity.ok ResponseEntity.*.body ServerResponse.*.{body,bodyValue}
    when: { not: { any: [{ kind: instance }, { test: serves-data }] }, any: [{ kind: markup }, { test: serves-page }] }
    as: page
    weakness: xss
  - {
      call: &views spring.view ModelAndView ModelAndView().setViewName,
      when: { text: '^redirect:/?\0' },
      weakness: open-redirect,
    }
  - { call: *views, when: { text: '^forward:[^?\0]*\0' }, weakness: path-traversal }
  # Thymeleaf evaluates the name of a fragment.
  - { call: *views, when: { text: '^[\w/\0-]+ ?::', not: { kind: markup } }, weakness: template-injection }
  - call: RedirectView RedirectView().setUrl {ServerResponse,ResponseEntity}.status*.location ServerResponse.{seeOther,temporaryRedirect,permanentRedirect}
    weakness: open-redirect
  - {
      call: "*RedirectStrategy().sendRedirect getRedirectStrategy().sendRedirect",
      argument: 2,
      weakness: open-redirect,
    }
  - {
      call: "*.setLocation",
      when: { spelled: Headers, mentions: "FOUND|SEE_OTHER|MOVED_|_REDIRECT" },
      weakness: open-redirect,
    }
  - call: HttpHeaders().{set,add} ResponseEntity.*.header
    argument: 1
    when: { matches: '(?i)(^|\.)location$', not: { mentions: \bCREATED\b } }
    weakness: open-redirect
  - call: >-
      RestTemplate().{getForObject,getForEntity,postForObject,postForEntity,postForLocation,patchForObject}
      RestTemplate().{exchange,execute,put,delete,headForHeaders,optionsForAllow} RequestEntity.{get,post,put,patch,delete,head}
      {WebClient,RestClient}*.{uri,baseUrl} {WebClient,RestClient}.create
    weakness: ssrf
  - { call: "{MultipartFile,FilePart}().transferTo", weakness: path-traversal }
  - { call: "ResponseCookie.*.secure", when: { is: [false] }, weakness: insecure-cookie }
sanitisers:
  - { call: "HtmlUtils.{htmlEscape,htmlEscapeDecimal,htmlEscapeHex} JavaScriptUtils.javaScriptEscape", clears: [xss] }
  - { call: "UriUtils.{encode,encodePathSegment}", clears: [xss, ssrf, open-redirect, path-traversal] }
  - { call: "UriUtils.{encodePath,encodeQuery,encodeQueryParam}", clears: [xss] }
summaries:
  - { call: "RouterFunctions.route RouterFunctions.route*.{andRoute,GET,POST,PUT,PATCH,DELETE}", registers: true }
  - { call: "UriUtils.decode HtmlUtils.htmlUnescape", decodes: true, from: 0 }
  - { call: "UriComponentsBuilder.{fromUriString,fromHttpUrl,fromUri} UriComponentsBuilder*.host", passes: all }
  # A path or a query does not move the host.
  - call: >-
      {,Servlet}UriComponentsBuilder*.{path,pathSegment,query,queryParam,queryParams,replaceQueryParam,fragment,port,encode}
      {,Servlet}UriComponentsBuilder*.{build,buildAndExpand,expand,toUri,toUriString}
    passes: all
    from: receiver
  - call: >-
      ResponseEntity ResponseEntity.{ok,of,created,status} {ResponseEntity,ServerResponse}.*.{body,bodyValue,header,headers,contentType}
      ModelAndView HttpEntity {WebClient,RestClient}*.{body,bodyValue,header,cookie} RequestEntity.*.{body,header}
      MediaType.{parseMediaType,valueOf} HttpMethod.resolve ContentDisposition.*.filename
    passes: nothing
examples:
  xss:
    fires:
      - |
        --- Page.java
        @RestController class Page { @GetMapping(value = "/", produces = "text/html") String show(String name) { return name; } }
      - return ResponseEntity.ok().contentType(MediaType.TEXT_HTML).body(value);
    quiet:
      - response.getWriter().println("<p>" + HtmlUtils.htmlEscape(value));
      - return ResponseEntity.ok(value);
      - |
        --- Page.java
        @RestController class Page {
          @GetMapping(value = "/", produces = MediaType.TEXT_PLAIN_VALUE) String show(String name) { return "<p>" + name; }
        }
  open-redirect:
    fires:
      - |
        --- Page.java
        class Page { @GetMapping("/go") String go(String to) { return "redirect:" + to; } }
      - HttpHeaders headers = new HttpHeaders(); headers.setLocation(URI.create(value)); return new ResponseEntity<>(headers, HttpStatus.FOUND);
      - RouterFunctions.route().GET("/go", asked -> ServerResponse.seeOther(URI.create(asked.queryParam("to").orElse("/"))).build());
    quiet:
      - |
        --- Page.java
        class Page { @GetMapping("/go") String go(String id) { return "redirect:/items/" + id; } }
      - HttpHeaders headers = new HttpHeaders(); headers.setLocation(URI.create(value)); return new ResponseEntity<>(headers, HttpStatus.CREATED);
  template-injection:
    fires:
      - |
        --- Page.java
        @Controller class Page { @GetMapping("/") String show(String part) { return "welcome :: " + part; } }
  ssrf:
    fires:
      - new RestTemplate().getForObject(UriComponentsBuilder.fromHttpUrl(value).queryParam("a", 1).toUriString(), String.class);
      - WebClient.create(value);
    quiet:
      - new RestTemplate().getForObject(UriComponentsBuilder.fromHttpUrl(BASE).queryParam("q", value).toUriString(), String.class);
  path-traversal:
    fires:
      - |
        --- Page.java
        class Page { @GetMapping("/{key:.+}") byte[] show(@PathVariable String key) { return Files.readAllBytes(Path.of("/srv", key)); } }
      - |
        --- Page.java
        class Page { @PostMapping("/") void keep(MultipartFile file) { file.transferTo(Path.of("/srv", file.getOriginalFilename())); } }
    quiet:
      - |
        --- Page.java
        class Page {
          @GetMapping("/{key:[a-z0-9]{8}}") byte[] show(@PathVariable("key") String name) { return Files.readAllBytes(Path.of("/srv", name)); }
        }
      - |
        --- Page.java
        class Page { @PostMapping("/") void keep(MultipartFile file) { file.transferTo(Path.of("/srv/" + file.getSize())); } }
  sql-injection:
    fires:
      - |
        --- Page.java
        class Page {
          private Store store;
          @GetMapping("/") Object show(@RequestParam String name) { return store.find(name); }
        }
        class Store {
          JdbcTemplate jdbc;
          Object find(String name) { return jdbc.queryForList(String.format("SELECT * FROM t WHERE a = '%s'", name)); }
        }
    quiet:
      - |
        --- Page.java
        class Page {
          @GetMapping("/{id}") Object show(@PathVariable long id) { return jdbc.queryForList("SELECT * FROM t WHERE id = " + id); }
        }
  insecure-cookie:
    fires:
      - ResponseCookie.from("session", id).httpOnly(true).secure(false).build();
