# Gates with no server. A listed approver's review releases an escalate.
name: Sentinel

on:
  pull_request:
  pull_request_review:
    types: [submitted, dismissed]
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write
  security-events: write

jobs:
  sentinel:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: npm ci
      - id: sentinel
        uses: YOUR_ORG/sentinel/action@YOUR_REF
        with:
          approvers: ${{ vars.SENTINEL_APPROVERS }}
          # A pull request was judged, and perhaps approved, before it reached the queue or the branch.
          fail-on: ${{ github.event.pull_request && 'hold' || 'never' }}
      - if: ${{ !cancelled() && github.event_name == 'pull_request' && steps.sentinel.outputs.sarif-file }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.sentinel.outputs.sarif-file }}
