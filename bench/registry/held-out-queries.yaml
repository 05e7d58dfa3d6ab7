# Model-labelled, like the queries that set the floor, and on other subjects.
- description: Finds cross-site scripting and prototype pollution in JavaScript and TypeScript.
  queries:
    - XSS scanner for React
    - security bugs in a node app
    - unsafe innerHTML use
- description: Reports dependencies that have known vulnerabilities, from public advisories.
  queries:
    - do our packages have CVEs
    - software composition analysis
    - vulnerable library versions
- description: Validates Kubernetes manifests and warns of missing resource limits and probes.
  queries:
    - check my helm chart output
    - k8s yaml linter
    - pods without memory limits
- description: Finds functions, exports and files that nothing uses.
  queries:
    - dead code detection
    - what can I safely delete
    - unused exports
- description: Checks shell scripts for quoting mistakes and commands that are not portable.
  queries:
    - bash linter
    - will this script run in POSIX sh
    - unquoted variables
- description: Detects personal data, such as names, e-mail addresses and card numbers, in logs.
  queries:
    - PII scanner
    - are we logging customer details
    - GDPR check for log output
- description: Finds broken links in Markdown and HTML documentation.
  queries:
    - dead URLs in the docs
    - link checker
    - which pages point to a 404
- description: Explains slow SQL queries and suggests indexes.
  queries:
    - why is this select so slow
    - database performance tuning
    - missing index advisor
- description: Finds buffer overflows and use-after-free errors in C and C++.
  queries:
    - memory safety analysis
    - dangling pointers
    - out of bounds writes in native code
- description: Identifies flaky tests from the history of CI runs.
  queries:
    - tests that fail at random
    - unreliable test detection
    - why does the build only pass on retry
- description: Checks that every user-facing string has a translation in each locale.
  queries:
    - missing i18n keys
    - localisation coverage
    - untranslated text in the UI
- description: Estimates the monthly cloud cost of an infrastructure change.
  queries:
    - how much will this add to our AWS bill
    - cloud spend forecast
    - price of new servers
- queries:
    - order a pizza
    - identify a bird from its song
    - compose a birthday poem
    - mine cryptocurrency
    - record a screencast
    - rotate a PDF page
    - plan a marathon training week
    - generate a QR code
