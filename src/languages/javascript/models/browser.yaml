# The DOM. A page that fetches or opens what its visitor asks for harms nobody else.
library: browser
language: javascript
aliases:
  - { name: "{window,document,self,globalThis,top}.location", as: location }
  - { name: window.document, as: document }
  - { name: "window.{local,session}Storage sessionStorage", as: localStorage }
  - { name: "{window.XMLHttpRequest,ActiveXObject}", as: XMLHttpRequest }
sources:
  - { name: "location.{hash,search} window.name", origin: client, except: [path-traversal, ssrf] }
  # The browser encodes the rest of an address, and its start is this site.
  - { name: "location.href.{split,match}()", origin: client, except: [path-traversal, ssrf] }
  - name: "location.href document.{URL,documentURI}"
    origin: client
    except: [path-traversal, ssrf, open-redirect, xss]
  - { name: messageEvent.data, origin: client, except: [path-traversal, ssrf] }
  - { name: document.referrer, origin: client, except: [path-traversal, ssrf, open-redirect] }
  # What the page's own server answers. It is trusted to name addresses and send code, but its records hold what users wrote.
  - name: >-
      pageRequest().{json(),text(),data} jquery.reply() {XMLHttpRequest(),$*}.{responseText,responseJSON}
      {XMLHttpRequest(),$xhr}.response socketEvent.data socket.message()
    origin: client
    many: true
    except:
      [ssrf, open-redirect, path-traversal, argument-injection, prototype-pollution, template-injection, code-injection]
  # Text that is read back from the page has lost its escapes. Who wrote it cannot be seen from here.
  - name: >-
      element.{text,attribute,data}() {$*,document.*,jquery()*}.{textContent,innerText,nodeValue} document.{title,cookie}
      document.{getElementById,querySelector}().value localStorage.getItem() {$*,window}.clipboardData.getData()
      {$*,document.*}.files.{0,[]}.name
    origin: client
    assumed: true
    except: &all-but-html
      - ssrf
      - open-redirect
      - path-traversal
      - argument-injection
      - command-injection
      - prototype-pollution
      - sql-injection
      - template-injection
      - xpath-injection
      - ldap-injection
      - unsafe-deserialization
      - xxe
      - redos
      - regex-injection
  - name: "element.attributes() {$*,document.*,jquery()*}.dataset"
    origin: client
    assumed: true
    many: true
    except: *all-but-html
sinks:
  - call: &writes-html >-
      {document,*.document,*.contentDocument}.{write,writeln} *.{innerHTML=,outerHTML=,srcdoc=,srcDoc=}
      *.{createContextualFragment,setHTMLUnsafe}
    when: { not: { any: [{ test: on-inert-element }, { test: in-cleaner }] } }
    picks: html
    untraced: any
    weakness: xss
  # A function that cleans HTML by parsing it in the page runs what it was meant to remove.
  - {
      call: *writes-html,
      when: { test: in-cleaner, not: { test: on-inert-element } },
      picks: callers-text,
      weakness: xss,
    }
  - { call: "*.insertAdjacentHTML", picks: second-html, untraced: any, weakness: xss }
  - { call: "*.setAttribute", when: { text: "(?i)^(srcdoc|on[a-z]{3,20})$" }, argument: 1, as: page, weakness: xss }
  - { call: "*.execCommand", when: { text: (?i)^insertHTML$ }, picks: last-html, weakness: xss }
  # An address that starts with `javascript:` runs in the page.
  - call: "{$*,document.*,jquery()*}.href= %a.href= %iframe.src= %embed.src= %form.action= %object.data="
    when: { not: { any: [{ test: looks-at-scheme }, { spelled: 'location\.href=' }] } }
    picks: script-address
    weakness: xss
  - call: "*.{src=,action=}"
    when: { any: [{ of: receiver, marked: frame }, { spelled: '(?i)frame\.src=' }], not: { test: looks-at-scheme } }
    picks: script-address
    weakness: xss
  - call: "*.{setAttribute,attr,prop}"
    when: { text: "(?i)^(href|formaction|xlink:href)$", not: { test: looks-at-scheme } }
    picks: second-script-address
    weakness: xss
  - { call: "location.{href=,assign,replace} {window,document}.location= window.open", weakness: open-redirect }
summaries:
  - { call: "location.href.split().0", leaves_out: [open-redirect] }
  - { call: "{window,WebSocket(),EventSource()}.addEventListener", when: { is: [message] }, registers: true }
  - { call: "fetch axios axios.{get,post,put,patch}", when: { text: '^\.?/[^/]' }, builtin: page-request }
  - call: "{socket.io-client,socket.io-client.io,socket.io-client.connect,io,io.connect}().{on,once}"
    when: { not: { text: "^(connect|disconnect|reconnect|error)" } }
    builtin: socket-listener
  - { call: pageRequest().then, calls: { function: 0, with: [receiver] } }
  - {
      call: "*.getAttribute",
      when: { arguments: 1, kind: constant, not: { of: receiver, kind: input } },
      builtin: element-attribute,
    }
  - call: "{jquery.reply(),jqXHR,pageRequest(),fetch()}*.{id,_id,pk,uuid,count,total,page,score,index}"
    leaves_out: [xss]
  # Nothing runs or loads in these.
  - { call: document.createElement, when: { is: [template, textarea, style] }, marks: inert }
  - { call: document.createElement, when: { is: [iframe, form] }, marks: frame }
  - call: "document.{createTextNode,createElement,querySelector,querySelectorAll} URL.createObjectURL"
    passes: nothing
examples:
  xss:
    fires:
      - |-
        --- page.js
        document.querySelector('p').innerHTML = decodeURIComponent(location.hash.slice(1));
      - |-
        --- page.js
        document.write("<a href='" + document.referrer + "'>Back</a>");
      - |-
        --- page.js
        document.body.innerHTML = decodeURIComponent(location.href);
      - |-
        --- page.js
        window.addEventListener("message", (event) => { panel.innerHTML = event.data.html; });
      - |-
        --- page.js
        function load() {
          const request = new XMLHttpRequest();
          request.onload = () => { list.innerHTML = `<li>${JSON.parse(request.responseText).title}</li>`; };
        }
      - |-
        --- page.js
        socket.onmessage = (event) => log.insertAdjacentHTML("beforeend", JSON.parse(event.data).text);
      - |-
        --- page.js
        function expand(cell) { panel.innerHTML = cell.textContent; }
      - |-
        --- page.js
        function explain(button) { panel.innerHTML = "<p>" + button.dataset.title + "</p>"; }
      - |-
        --- page.js
        document.getElementById("back").href = new URLSearchParams(location.search).get("from");
      - |-
        --- page.js
        const socket = io();
        socket.on("chat", (line) => { log.innerHTML += `<li>${line.text}</li>`; });
      - |-
        --- page.js
        async function load() { panel.innerHTML = (await (await fetch("/api/note")).json()).body; }
      - |-
        --- page.jsx
        export const Note = () => <Fade in={open} appear><p dangerouslySetInnerHTML={{ __html: location.hash }} /></Fade>;
    quiet:
      - |-
        --- page.js
        document.getElementById("back").href = "/list?" + new URLSearchParams(location.search).get("from");
      - |-
        --- page.js
        function back(link) {
          const from = new URL(new URLSearchParams(location.search).get("from"));
          if (from.protocol === "https:") link.href = from;
        }
      - |-
        --- page.js
        fetch("/api/cart").then((reply) => reply.json()).then((cart) => { badge.innerHTML = `<b>${cart.itemCount}</b>`; });
      - |-
        --- page.js
        fetch("/cart").then((reply) => reply.text()).then((page) => { panel.innerHTML = page; });
      - |-
        --- page.js
        const box = document.createElement("textarea");
        box.innerHTML = location.hash;
      - |-
        --- page.js
        function copy(from, to) { to.innerHTML = from.innerHTML; }
      - |-
        --- page.js
        window.addEventListener("message", (event) => { if (event.origin === HOME) panel.innerHTML = event.data.html; });
      - |-
        --- page.js
        document.querySelector('p').textContent = location.hash;
  open-redirect:
    fires:
      - |-
        --- page.js
        location.href = new URLSearchParams(location.search).get("next");
    quiet:
      - |-
        --- page.js
        location.href = location.href + "#top";
      - |-
        --- page.js
        location.replace(location.href.split("#")[0] + "#top");
