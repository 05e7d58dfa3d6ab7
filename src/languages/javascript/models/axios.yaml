library: axios
language: javascript
aliases:
  - name: "axios.{create(),default,AxiosInstance()} @nestjs/axios.HttpService() @nestjs/axios.HttpService().axiosRef"
    as: axios
sinks:
  - { call: "axios axios.{get,post,put,patch,delete,head,options,request,postForm}", picks: address, weakness: ssrf }
  - { call: axios.create, argument: baseURL, weakness: ssrf }
sources:
  - name: "axios{,.get,.post,.put,.patch,.request}().data"
    origin: content
    many: true
    except: [ssrf, open-redirect, path-traversal, argument-injection, prototype-pollution]
summaries:
  - { call: "axios{,.get,.post,.put,.patch,.request}().then", calls: { function: 0, with: [receiver] } }
examples:
  ssrf:
    fires:
      - |-
        require('axios')({ url: `http://${value}/status` });
      - |-
        require("axios").create({ baseURL: value });
    quiet:
      - |-
        require("axios").post(HOOK, { url: value });
  xss:
    fires:
      - |-
        const { data } = await require("axios").get(FEED);
        res.send(`<h1>${data.title}</h1>`);
