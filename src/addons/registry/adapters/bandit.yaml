name: bandit
version: 1.0.0
description: Finds security vulnerabilities in Python code with Bandit, such as SQL and shell injection, unsafe deserialisation and weak cryptography.
capability: python-security-review
input_schema: review
output_schema: review
command: [node, bandit.mjs]
files: [bandit.mjs, review.mjs, python-checks.mjs]
cost_per_call_usd: 0
p95_latency_ms: 10000
