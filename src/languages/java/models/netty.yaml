library: netty
language: java
sources:
  - { name: "netty.request.{uri,getUri}()", except: [ssrf, open-redirect] }
  - { name: "netty.request.content() TextWebSocketFrame().text()" }
  - { name: "netty.request.headers() QueryStringDecoder().parameters()", many: true }
  - { name: FileUpload().getFilename(), origin: content }
aliases:
  - { name: FullHttpRequest(), as: netty.request }
parameters:
  - { function: channelRead0 messageReceived, type: HttpRequest, is: netty.request }
sinks:
  - {
      call: "SslContextBuilder.*.trustManager",
      when: { matches: InsecureTrustManagerFactory },
      weakness: tls-unverified,
    }
summaries:
  - { call: "QueryStringDecoder QueryStringDecoder.decodeComponent", decodes: true, from: 0 }
examples:
  path-traversal:
    fires:
      - |
        --- Files.java
        class Pages extends SimpleChannelInboundHandler<FullHttpRequest> {
          protected void channelRead0(ChannelHandlerContext context, FullHttpRequest asked) { new RandomAccessFile("/srv" + asked.uri(), "r"); }
        }
  tls-unverified:
    fires:
      - SslContextBuilder.forClient().trustManager(InsecureTrustManagerFactory.INSTANCE).build();
    quiet:
      - SslContextBuilder.forClient().trustManager(authority).build();
