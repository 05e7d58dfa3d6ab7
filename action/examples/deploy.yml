# What the gateway dispatches for a cleared promotion, given `deploy_workflow: deploy.yml`.
name: Deploy
# Keep sentinel_run in the name: after a lost reply, that is how the gateway finds this run.
run-name: Deploy to ${{ inputs.environment }} (${{ inputs.sentinel_run }})

on:
  workflow_dispatch:
    inputs:
      sha:
        description: The commit to deploy
        required: true
      environment:
        description: Where to deploy it
        required: true
      sentinel_run:
        description: The run that cleared it
        required: true

permissions:
  contents: read

concurrency: deploy-${{ inputs.environment }}

jobs:
  deploy:
    runs-on: ubuntu-latest
    environment: ${{ inputs.environment }}
    steps:
      # Since the first attempt, the environment may have moved on or been frozen.
      - name: Refuse to run again
        run: |
          if [ "$GITHUB_RUN_ATTEMPT" != 1 ]; then
            echo "::error::Running this job again would bypass the gate. Ask for a new promotion."
            exit 1
          fi
      - uses: actions/checkout@v6
        with:
          ref: ${{ inputs.sha }}
      - run: ./deploy.sh "$TARGET"
        env:
          TARGET: ${{ inputs.environment }}
