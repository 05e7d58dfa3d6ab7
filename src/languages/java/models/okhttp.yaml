library: okhttp
language: java
sinks:
  - { call: "Request.Builder*.url Retrofit.Builder*.baseUrl", weakness: ssrf }
  - { call: "*.hostnameVerifier", when: { test: accepts-anything }, weakness: tls-unverified }
summaries:
  - { call: "HttpUrl.{parse,get} HttpUrl*.host", passes: all }
  - {
      call: "HttpUrl*.{addQueryParameter,addPathSegment,addPathSegments,newBuilder,build}",
      passes: all,
      from: receiver,
    }
  - { call: "OkHttpClient*.newCall RequestBody.create", passes: nothing }
examples:
  ssrf:
    fires:
      - new Request.Builder().header("Accept", "text/plain").url(value).build();
    quiet:
      - new Request.Builder().url(HttpUrl.parse(BASE).newBuilder().addQueryParameter("q", value).build()).build();
  tls-unverified:
    fires:
      - new OkHttpClient.Builder().hostnameVerifier((host, session) -> true).build();
