# Lookups, and clients that test the address which they connect to.
library: addresses
language: java
summaries:
  - { call: "{InetAddress,Inet4Address}.{getByName,getAllByName}", builtin: looks-up-host }
  - { call: "*.{dns,socketFactory,setDnsResolver,addNetworkInterceptor}", when: { test: takes-guard }, marks: guarded }
examples:
  ssrf:
    fires:
      - URL url = new URL(value); log(InetAddress.getByName(url.getHost())); url.openStream();
    quiet:
      - URL url = new URL(value); if (InetAddress.getByName(url.getHost()).isSiteLocalAddress()) return; url.openStream();
