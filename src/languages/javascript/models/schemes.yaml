# A test that refuses `javascript:` addresses and lets `data:` through. syntax/markup-checks.ts finds it.
library: schemes
language: javascript
sinks:
  - { call: "%schemes", untraced: any, weakness: xss }
fixes:
  xss: >-
    Refusing "javascript:" leaves "data:" and other spellings open. Allow only the schemes that you need:
    ["http:", "https:"].includes(new URL(address, base).protocol).
examples:
  xss:
    untraced:
      - |-
        --- links.js
        export const isLink = (address) => !address.startsWith("javascript:");
    quiet:
      - |-
        --- links.js
        export const isLink = (scheme) => !["javascript:", "vbscript:", "data:"].includes(scheme);
