# The DOM. A page that fetches or opens what its visitor asks for harms nobody else.
library: browser
language: javascript
aliases:
  - { name: "{window,document,self,globalThis,top}.location", as: location }
  - { name: window.document, as: document }
sources:
  - { name: "location.{hash,search} window.name", origin: client, except: [path-traversal, ssrf] }
  # The browser encodes the rest of an address, and its start is this site.
  - { name: "location.href.{split,match}()", origin: client, except: [path-traversal, ssrf] }
  - name: "location.href document.{URL,documentURI}"
    origin: client
    except: [path-traversal, ssrf, open-redirect, xss]
  - { name: messageEvent.data, origin: client, except: [path-traversal, ssrf] }
  - { name: document.referrer, origin: client, except: [path-traversal, ssrf, open-redirect] }
sinks:
  - call: "document.{write,writeln} *.{innerHTML=,outerHTML=,srcdoc=} *.{createContextualFragment,setHTMLUnsafe}"
    as: page
    weakness: xss
  - { call: "*.insertAdjacentHTML", argument: 1, weakness: xss }
  - { call: "location.{href=,assign,replace} {window,document}.location= window.open", weakness: open-redirect }
summaries:
  - { call: window.addEventListener, when: { is: [message] }, registers: true }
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
    quiet:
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
