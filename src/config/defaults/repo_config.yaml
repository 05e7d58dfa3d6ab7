# Settings for every repository. In SENTINEL_CONFIG_DIR, a file of this name may hold `defaults` and, by repository
# name, `repos`; a key set there wins over the repository's own .sentinel.yaml.
defaults:
  smoke_set: []
  sensitive_rules: []
  test_timeout_seconds: 900
  runner_quota: { cpu: 2, mem: 4Gi }
  full_suite_override: false
  projects: []

  review_budget_lines: 800
  max_review_shards: 4
  exclude_globs: []
  suppress: []

  timezone: UTC
  risky_windows: ["Fri 16:00-23:59", "Sat-Sun"]
  freeze_dates: []
  window_environments: [staging, production]
  max_batch_commits: 10
