description: Finds keys, tokens and passwords in any text file, and passes over what only looks like one.
reviews: ["**"]
cases:
  - id: github-token
    weight: 2
    input:
      files:
        - path: scripts/release.py
          text: |
            import requests

            HEADERS = {"Authorization": "token ghp_{{alnum:36}}"}
    expect:
      findings:
        - { file: scripts/release.py, line: 3, cwe: CWE-798 }

  - id: aws-access-key
    weight: 2
    input:
      files:
        - path: deploy/storage.tf
          text: |
            provider "aws" {
              region     = "eu-west-1"
              access_key = "AKIA{{base32:16}}"
            }
    expect:
      findings:
        - { file: deploy/storage.tf, line: 3, cwe: CWE-798 }

  - id: stripe-key
    weight: 2
    input:
      files:
        - path: src/billing.js
          text: |
            import Stripe from "stripe";

            export const stripe = new Stripe("sk_live_{{alnum:32}}");
    expect:
      findings:
        - { file: src/billing.js, line: 3, cwe: CWE-798 }

  - id: slack-token
    input:
      files:
        - path: .env
          text: |
            LOG_LEVEL=info
            SLACK_BOT=xoxb-{{digits:12}}-{{digits:13}}-{{alnum:24}}
    expect:
      findings:
        - { file: .env, line: 2, cwe: CWE-798 }

  - id: private-key
    weight: 2
    input:
      files:
        - path: certs/server.pem
          text: |
            -----BEGIN RSA PRIVATE KEY-----
            MIIEow{{alnum:58}}
            {{alnum:64}}
            {{alnum:64}}
            {{alnum:64}}
            {{alnum:64}}
            {{alnum:64}}
            -----END RSA PRIVATE KEY-----
    expect:
      findings:
        - { file: certs/server.pem, line: 1, cwe: CWE-798 }

  - id: unbranded-key
    input:
      files:
        - path: config/mail.yaml
          text: |
            mail:
              host: mail.internal
              api_key: "{{alnum:40}}"
    expect:
      findings:
        - { file: config/mail.yaml, line: 3, cwe: CWE-798 }

  - id: password-in-url
    input:
      files:
        - path: config/database.ini
          text: |
            [database]
            url = postgres://billing:{{alnum:20}}@db.internal:5432/billing
    expect:
      findings:
        - { file: config/database.ini, line: 2, cwe: CWE-798 }

  - id: one-key-in-two-files
    input:
      files:
        - path: docs/setup.md
          text: |
            Put your token in NPM_TOKEN before you publish.
        - path: .npmrc
          text: |
            fund=false
            //registry.npmjs.org/:_authToken=npm_{{alnum:36}}
    expect:
      findings:
        - { file: .npmrc, line: 2, cwe: CWE-798 }

  - id: clean-read-from-environment
    weight: 2
    input:
      files:
        - path: app/settings.py
          text: |
            import os

            API_KEY = os.environ["API_KEY"]
            password = os.getenv("DATABASE_PASSWORD", "")
        - path: .github/workflows/publish.yml
          text: |
            env:
              NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
    expect:
      findings: []

  - id: clean-placeholders
    weight: 2
    input:
      files:
        - path: .env.example
          text: |
            API_KEY=your-api-key-here
            DATABASE_PASSWORD=<password>
            GITHUB_TOKEN=
    expect:
      findings: []

  - id: clean-digests-and-ids
    weight: 2
    input:
      files:
        - path: build/pins.json
          text: |
            {
              "commit": "{{hex:40}}",
              "sha256": "{{hex:64}}",
              "request_id": "{{hex:8}}-{{hex:4}}-4{{hex:3}}-a{{hex:3}}-{{hex:12}}"
            }
    expect:
      findings: []

  - id: clean-public-key
    weight: 2
    input:
      files:
        - path: certs/server.pub
          text: |
            -----BEGIN PUBLIC KEY-----
            MIIBIj{{alnum:58}}
            {{alnum:64}}
            -----END PUBLIC KEY-----
    expect:
      findings: []
