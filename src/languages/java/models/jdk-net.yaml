library: jdk-net
language: java
aliases:
  - { name: "*.toURL()", as: URL() }
  - { name: "URI.create() *.{toURI,toUri}() URI().{resolve,normalize}()", as: URI() }
  - { name: "InitialContext() {Initial,}{Dir,Ldap}Context()", as: InitialContext() }
  - { name: HttpsExchange(), as: HttpExchange() }
  - { name: HttpExchange().getResponseBody(), as: response.getOutputStream() }
  - { name: "{ServerSocket,SSLServerSocket}().accept()", as: client }
sources:
  - { name: HttpExchange().getRequestHeaders(), many: true }
  - { name: "HttpExchange().{getRequestURI,getRequestBody}() client.getInputStream()" }
parameters:
  - { registered_by: HttpServer*.createContext, position: 0, is: HttpExchange() }
sinks:
  - { call: "URL().{openStream,getContent} *.openConnection", argument: receiver, weakness: ssrf }
  - {
      call: "HttpRequest.newBuilder HttpRequest.{newBuilder,Builder}*.uri Socket SocketChannel.open Socket().connect",
      weakness: ssrf,
    }
  - { call: ImageIO.read, when: { matches: '^URL\(\)$' }, weakness: ssrf }
  - call: "{InitialContext,Context,JndiTemplate}().lookup InitialContext.doLookup JMXConnectorFactory.connect Naming.lookup"
    when: { text: '^(\0|(ldaps?|rmi|iiop|service):)' }
    weakness: code-injection
  - { call: "InitialContext().search *{Dir,Ldap}Context().search", argument: 1, weakness: ldap-injection }
  - {
      call: "HttpExchange().getResponseHeaders().{set,add}",
      argument: 1,
      when: { text: "(?i)^location$" },
      weakness: open-redirect,
    }
sanitisers:
  - {
      call: URLEncoder.encode,
      clears: [xss, ssrf, open-redirect, path-traversal, sql-injection, xpath-injection, command-injection],
    }
  - { call: Rdn.escapeValue, clears: [ldap-injection] }
summaries:
  - { call: HttpServer*.createContext, registers: true }
  - { call: URL URI URI.create JMXServiceURL, when: { arguments: 1 }, joins: "" }
  # Of a URL that is made from parts, only the host's part chooses where it leads.
  - { call: URL, when: { arguments: 2 }, passes: all }
  - { call: URI, when: { arguments: 7 }, passes: all, from: 2 }
  - { call: URL URI, passes: all, from: 1 }
  - { call: "URI().{resolve,normalize} *.toURL URL().{toURI,toExternalForm} URI().toASCIIString", passes: all }
  - { call: InetSocketAddress InetAddress.getByName, passes: all, from: 0 }
  - { call: URLDecoder.decode, decodes: true, from: 0 }
  - { call: "HttpClient*.{send,sendAsync} URLConnection.guessContentTypeFromName", passes: nothing }
examples:
  ssrf:
    fires:
      - new URL(value).openStream();
      - URI.create(value).toURL().openConnection();
      - new URL("https", value, 443, "/status").openStream();
      - HttpRequest.newBuilder().GET().uri(new URI(value)).build();
      - new Socket().connect(new InetSocketAddress(value, 25));
    quiet:
      - new URL("https://api.example.com/users/" + value).openStream();
      - new URL("https", "api.example.com", value).openStream();
      - URL target = new URL(value); if (HOSTS.contains(target.getHost())) target.openStream();
  code-injection:
    fires:
      - new InitialContext().lookup(value);
    quiet:
      - new InitialContext().lookup("java:comp/env/" + value);
  ldap-injection:
    fires:
      - new InitialDirContext().search("ou=people", "(uid=" + value + ")", controls);
    quiet:
      - new InitialDirContext().search("ou=people", "(uid={0})", new Object[] {value}, controls);
  xss:
    fires:
      - |
        HttpServer.create(address, 0).createContext("/", exchange -> {
          exchange.getResponseBody().write(("<p>" + exchange.getRequestURI().getQuery()).getBytes());
        });
  unsafe-deserialization:
    fires:
      - new ObjectInputStream(new ServerSocket(9000).accept().getInputStream()).readObject();
  open-redirect:
    fires:
      - |-
        --- Leave.java
        class Leave implements HttpHandler {
          public void handle(HttpExchange exchange) { exchange.getResponseHeaders().set("Location", exchange.getRequestHeaders().getFirst("X-Next")); }
        }
