# A file's name may hold a tag, and a server that lists a folder shows the names that others chose.
library: file names
language: javascript
sources:
  - name: folder.entry()
    origin: stored
    assumed: true
    except:
      - ssrf
      - open-redirect
      - path-traversal
      - argument-injection
      - command-injection
      - code-injection
      - prototype-pollution
      - sql-injection
      - template-injection
      - xpath-injection
      - ldap-injection
      - unsafe-deserialization
      - xxe
      - redos
      - regex-injection
summaries:
  - call: "{fs,fs.promises,fs/promises,fs-extra,graceful-fs,mz/fs}.{readdir,readdirSync}"
    when: { mentions: '\b(res|response|reply|ctx)\b' }
    builtin: lists-folder
examples:
  xss:
    fires:
      - require("fs").readdir("/srv", (error, names) => res.send(names.map((name) => `<li>${name}</li>`).join("")));
    quiet:
      - res.json(require("fs").readdirSync("/srv"));
      - res.send(require("fs").readdirSync("/srv").map((name) => `<li>${require("escape-html")(name)}</li>`).join(""));
