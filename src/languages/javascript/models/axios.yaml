library: axios
language: javascript
aliases:
  - name: "axios.{create(),default,AxiosInstance()} @nestjs/axios.HttpService() @nestjs/axios.HttpService().axiosRef"
    as: axios
sinks:
  - { call: "axios axios.{get,post,put,patch,delete,head,options,request,postForm}", picks: address, weakness: ssrf }
  - { call: axios.create, argument: baseURL, weakness: ssrf }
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
