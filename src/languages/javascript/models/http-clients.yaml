# got, ky, needle, superagent and request, and the packages that fetch a page for their caller.
library: http-clients
language: javascript
aliases:
  - { name: "got.{got,default,extend()}", as: got }
  - { name: "ky.{create,extend}()", as: ky }
  - name: "request-promise request-promise-native postman-request @cypress/request npm:request.defaults()"
    as: "npm:request"
sinks:
  - call: >-
      {got,ky,npm:request} {got,needle,ky,superagent,npm:request}.{get,post,put,patch,delete,del,head,request}
      got.stream
    picks: address
    weakness: ssrf
  - { call: needle superagent, argument: 1|0, weakness: ssrf }
  - call: >-
      simple-get phin urllib.request download jsdom.JSDOM.fromURL cheerio.fromURL rss-parser().parseURL ws ws.WebSocket
    picks: address
    weakness: ssrf
  - { call: "http-proxy*.{web,ws}", argument: target, weakness: ssrf }
sources:
  - name: "{got,needle,superagent}{,.get,.post}().{body,text} {got,ky}{,.get,.post}().{json,text}()"
    origin: content
    many: true
    except: [ssrf, open-redirect, path-traversal, argument-injection, prototype-pollution]
examples:
  ssrf:
    fires:
      - |-
        require("request")({ uri: value }, done);
      - require("request").get(value).pipe(res);
      - await require("got").stream(value);
      - await require("needle")("get", value);
    quiet:
      - |-
        require("request").post({ url: HOOK, form: { url: value } });
      - |-
        await require("needle")("post", HOOK, { url: value });
