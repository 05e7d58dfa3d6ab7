# The operator's settings; see docs/configuration.md. A policy and weights can lie beside this file.
defaults:
  runner_quota: { cpu: 2, mem: 4Gi }
repos: {}
