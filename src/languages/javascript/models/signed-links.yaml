# Object stores and OAuth clients make addresses on the host that they were set up with.
library: signed-links
language: javascript
summaries:
  - call: >-
      *.{presignedUrl,presignedGetObject,presignedPutObject,createSignedUrl,createPresignedPost,generateSasUrl,generateAuthUrl,authorizationUrl,authorizeURL,createAuthorizationURL}
    when: { not: { test: takes-callback } }
    passes: nothing
examples:
  open-redirect:
    fires:
      - res.redirect(value || (await storage.presignedGetObject("files", "a.txt")));
    quiet:
      - res.redirect(await storage.presignedGetObject("files", value));
