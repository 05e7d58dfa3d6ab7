# Fill in a copy outside the repository, or have your secret store write one of this name. Each key becomes a variable
# of gateways and workers, and a file in /run/secrets/sentinel. No test job sees any.
apiVersion: v1
kind: Secret
metadata: { name: credentials, namespace: sentinel }
stringData:
  DATABASE_URL: ""
  SENTINEL_TOKEN: ""
  # GW_GITHUB_WEBHOOK_SECRET: ""
  # GW_GITHUB_APP_ID: ""
  # GW_GITHUB_APP_KEY_FILE: /run/secrets/sentinel/GITHUB_APP_KEY
  # GITHUB_APP_KEY: ""
  # MODEL_API_KEY: ""
