name: ruff
version: 1.0.0
description: Quickly lints Python code for security flaws with Ruff, such as injection, unsafe deserialisation and unverified TLS certificates.
capability: python-security-review
input_schema: review
output_schema: review
command: [node, ruff.mjs]
files: [ruff.mjs, review.mjs, python-checks.mjs]
cost_per_call_usd: 0
p95_latency_ms: 1000
