library: angular
language: javascript
sources:
  - name: "@angular/router.ActivatedRoute().{snapshot.,}{queryParams,queryParamMap,params,paramMap,fragment}"
    origin: client
    except: [path-traversal, ssrf]
  - name: "@angular/common/http.HttpClient().{get,post,put,patch}()"
    origin: client
    many: true
    except: [ssrf, open-redirect, path-traversal, argument-injection, prototype-pollution]
  # AngularJS hands its services to a function by the names of its parameters.
  - name: "$$location.{search,hash}()"
    origin: client
    except: [path-traversal, ssrf]
aliases:
  - { name: "{$$http,$this.$http}{,.get,.post,.put}()", as: pageRequest() }
sinks:
  - { call: "*.bypassSecurityTrust{Html,Script} *.trustAs{Html,Js}", picks: trusted-html, untraced: any, weakness: xss }
  - { call: "*.bypassSecurityTrust{Url,ResourceUrl} *.trustAs{Url,ResourceUrl}", picks: script-address, weakness: xss }
  - {
      call: "*.setProperty",
      when: { of: 1, is: [innerHTML, outerHTML] },
      picks: last-html,
      untraced: any,
      weakness: xss,
    }
  - { call: $$compile, weakness: template-injection }
sanitisers:
  - { call: "@angular/platform-browser.DomSanitizer().sanitize $$sanitize $$sce.getTrustedHtml", clears: [xss] }
fixes:
  xss: Bind the value as it is, so that Angular cleans it, or pass it through DOMPurify.sanitize() before you trust it.
examples:
  xss:
    fires:
      - |-
        --- note.ts
        import { ActivatedRoute } from "@angular/router";
        export class Note {
          constructor(private route: ActivatedRoute, private sanitizer: DomSanitizer) {}
          show() { return this.sanitizer.bypassSecurityTrustHtml(this.route.snapshot.queryParams.text); }
        }
      - |-
        --- note.ts
        import { HttpClient } from "@angular/common/http";
        export class Note {
          constructor(private http: HttpClient, private renderer: Renderer2) {}
          load() { this.http.get("/note").subscribe((note) => this.renderer.setProperty(this.box, "innerHTML", note.body)); }
        }
    quiet:
      - sanitizer.bypassSecurityTrustHtml("<hr>");
  template-injection:
    fires:
      - |-
        --- note.js
        app.directive("note", ($compile) => ({ link: (scope) => $compile("<p>" + location.hash + "</p>")(scope) }));
