apiVersion: v1
kind: Namespace
metadata:
  name: sentinel
  labels: { pod-security.kubernetes.io/enforce: restricted }
---
# Whoever may create Jobs in a namespace can mount its secrets, so the jobs have one that holds none.
apiVersion: v1
kind: Namespace
metadata:
  name: sentinel-runners
  labels: { pod-security.kubernetes.io/enforce: restricted }
