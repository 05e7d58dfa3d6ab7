# score = min(100, round(sum of the factors)). Give a changed copy its own formula_version.
formula_version: risk-v1
bands: { medium: 25, high: 50, critical: 75 }

security:
  critical: { points: 40, cap: 80 }
  high: { points: 15, cap: 45 }
  medium: { points: 5, cap: 20 }
  low: { points: 1, cap: 5 }
quality:
  health: { points: 0.15, cap: 15 } # for each point of pr_health_score under 100
tests:
  failure: { points: 25, each_further_file: 10, cap: 45 }
  smoke_failure: 40
  low_confidence: 10
  stage_failure: 30
change:
  sensitive_flag: { points: 15, cap: 30 }
  blast_radius: [{ over: 20, points: 10 }, { over: 50, points: 20 }]
  size: [{ over: 500, points: 5 }, { over: 2000, points: 10 }]
env:
  recent_incident: 15
  deploy_window: 10
  unstable: 10
  oversized_batch: 5

# All that a model adds, by findings or by raising the score. At 24 it cannot leave the low band alone.
model_points_cap: 24
