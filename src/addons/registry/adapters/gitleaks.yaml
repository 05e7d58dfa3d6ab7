name: gitleaks
version: 1.0.0
description: Scans source and configuration files for leaked secrets with gitleaks, such as API keys, access tokens and private keys.
capability: secret-scanning
input_schema: review
output_schema: review
command: [node, gitleaks.mjs]
files: [gitleaks.mjs, review.mjs]
cost_per_call_usd: 0
p95_latency_ms: 3000
