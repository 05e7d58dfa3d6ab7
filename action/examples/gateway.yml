# Sends every change to a gateway. Nothing is checked out or installed, and no secret is stored.
name: Sentinel

on:
  # Unlike pull_request, it has credentials for a fork's change too. That is safe only while no step runs its code.
  pull_request_target:
    types: [opened, synchronize, reopened, edited]
  merge_group:
  push:
    branches: [main]

permissions:
  id-token: write

jobs:
  sentinel:
    runs-on: ubuntu-latest
    steps:
      - uses: YOUR_ORG/sentinel/action@YOUR_REF
        with:
          gateway-url: ${{ vars.SENTINEL_GATEWAY_URL }}
          # The gateway's own status, sentinel/gate, blocks the merge and turns green on approval.
          fail-on: never
