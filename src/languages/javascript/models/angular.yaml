library: angular
language: javascript
sources:
  - name: "@angular/router.ActivatedRoute().snapshot.{queryParams,queryParamMap,params,paramMap,fragment}"
    origin: client
    except: [path-traversal, ssrf]
sinks:
  - { call: "*.bypassSecurityTrust{Html,Script} *.trustAsHtml", weakness: xss }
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
    quiet:
      - sanitizer.bypassSecurityTrustHtml("<hr>");
