# Model-labelled. Each query should find its own description and no other; the last ones should find none.
- description: Finds security vulnerabilities in Python code, such as SQL injection, command injection and unsafe deserialisation.
  queries:
    - security review for a Django app
    - is this python code exploitable
    - detect injection flaws
- description: Scans files for leaked secrets such as API keys, access tokens, passwords and private keys.
  queries:
    - find hard-coded credentials
    - did I commit an AWS key
    - secret scanner
- description: Checks the licences of dependencies against a policy and flags copyleft packages.
  queries:
    - are we shipping any GPL libraries
    - open source license compliance
    - audit third-party licensing
- description: Lints Dockerfiles for bad practice, such as running as root and unpinned base images.
  queries:
    - check my container build file
    - docker image best practices
    - dockerfile linter
- description: Detects misconfigured cloud resources in Terraform, such as public buckets and open security groups.
  queries:
    - infrastructure as code scanner
    - is my S3 bucket exposed
    - review terraform before apply
- description: Audits web pages for accessibility problems such as missing labels and low contrast.
  queries:
    - WCAG compliance check
    - will a screen reader work on this page
    - accessibility testing
- description: Finds spelling and grammar mistakes in documentation and comments.
  queries:
    - catch typos in the README
    - proofread the docs
    - spell checker
- description: Compares two OpenAPI documents and reports changes that break clients.
  queries:
    - is this REST API change backwards compatible
    - diff swagger specs
    - detect breaking API changes
- description: Reviews database migrations for statements that lock tables or lose data.
  queries:
    - is this schema change safe to run in production
    - check ALTER TABLE for downtime
    - postgres migration linter
- description: Finds copied and near-identical blocks of code across a repository.
  queries:
    - copy paste detector
    - where is logic duplicated
    - code clone detection
- description: Measures the size of JavaScript bundles and reports which modules made them grow.
  queries:
    - why is our webpack output so large
    - frontend asset weight budget
    - bundle size analysis
- description: Extracts tables and figures from PDF reports into rows of numbers.
  queries:
    - read a financial statement PDF
    - turn a scanned table into a spreadsheet
    - pdf data extraction
- description: Detects data races and deadlocks in concurrent Go programs.
  queries:
    - goroutine bugs
    - find race conditions
    - is this golang code thread safe
- description: Writes release notes and a changelog from commit messages.
  queries:
    - summarise what changed since the last version
    - generate a changelog
    - draft the release announcement from git history
- queries:
    - book a flight to Lisbon
    - recipe for lentil soup
    - convert a video to another format
    - forecast next week's weather
    - send a text message to a customer
    - resize and crop photos
    - schedule a meeting
    - load test a web server
    - translate a letter into French
    - train an image classifier
