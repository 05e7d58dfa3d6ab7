# The first transition is the first rung. A transition that is not listed, or that ends in production, escalates.
policy_version: ladder-v1
transitions:
  dev->test:
    bands: { low: promote, medium: promote, high: promote, critical: hold }
    escalate_from: 90
  test->qa:
    bands: { low: promote, medium: hold, high: hold, critical: escalate }
  qa->staging:
    bands: { low: promote, medium: escalate, high: escalate, critical: escalate }
  staging->production:
    bands: { low: escalate, medium: escalate, high: escalate, critical: escalate }
