library: apache-httpclient
language: java
sinks:
  - call: >-
      Http{Get,Post,Put,Patch,Delete,Head,Options,Host} {Get,Post,Put,Delete,Head}Method Http{Get,Post,Put,Delete}().{setURI,setUri}
      Request.{Get,Post,Put,Delete} {,Classic}RequestBuilder.{get,post,put,delete} {,Classic}RequestBuilder.*.setUri
    weakness: ssrf
  - call: "*.{setSSLHostnameVerifier,setHostnameVerifier} SSLConnectionSocketFactory"
    when: { of: -1, matches: NoopHostnameVerifier|ALLOW_ALL_HOSTNAME|AllowAllHostnameVerifier }
    weakness: tls-unverified
  - call: "*.{loadTrustMaterial,setSSLHostnameVerifier} SSLConnectionSocketFactory"
    when: { any: [{ test: accepts-anything }, { of: -1, matches: Trust(All|SelfSigned)Strategy }] }
    weakness: tls-unverified
summaries:
  - { call: URIBuilder URIBuilder*.setHost, passes: all }
  - {
      call: "URIBuilder*.{setPath,addParameter,setParameter,setParameters,setFragment,build}",
      passes: all,
      from: receiver,
    }
  - { call: "{,Closeable}HttpClient().execute", passes: nothing }
examples:
  ssrf:
    fires:
      - new HttpGet(value);
      - new HttpPost(new URIBuilder(value).addParameter("a", "1").build());
    quiet:
      - new HttpGet("https://example.com/" + value);
      - new HttpGet(new URIBuilder("https://example.com").addParameter("q", value).build());
  tls-unverified:
    fires:
      - HttpClients.custom().setSSLHostnameVerifier(NoopHostnameVerifier.INSTANCE);
      - SSLContexts.custom().loadTrustMaterial(null, (chain, type) -> true);
    quiet:
      - SSLContexts.custom().loadTrustMaterial(store, null);
