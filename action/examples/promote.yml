# Asks the gateway to promote a commit, and waits for the approvers.
name: Promote

on:
  workflow_dispatch:
    inputs:
      from:
        description: The environment that runs the commit
        required: true
        default: staging
      to:
        description: The environment to promote it to
        required: true
        default: production
      sha:
        description: The commit's full id (the branch's tip if empty)

permissions:
  id-token: write

jobs:
  promote:
    runs-on: ubuntu-latest
    steps:
      - uses: YOUR_ORG/sentinel/action@YOUR_REF
        with:
          gateway-url: ${{ vars.SENTINEL_GATEWAY_URL }}
          from: ${{ inputs.from }}
          to: ${{ inputs.to }}
          head: ${{ inputs.sha }}
          wait-for-approval: true
          timeout-minutes: 240
