# A job can open no connection at all. Its registries and test services are reached through its worker, which connects
# to the pod and admits just what the sandbox would.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: runners, namespace: sentinel-runners }
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: sentinel } }
          podSelector: { matchLabels: { app.kubernetes.io/component: worker } }
      ports: [{ port: 47611 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: http-only, namespace: sentinel }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: sentinel } }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: http }]
    # This port asks for no token. Name the namespace of your Prometheus.
    - from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } } }]
      ports: [{ port: metrics }]
