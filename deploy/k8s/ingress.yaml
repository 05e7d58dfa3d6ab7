apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: gateway, namespace: sentinel }
spec:
  tls: [{ hosts: [sentinel.example.com], secretName: gateway-tls }]
  rules:
    - host: sentinel.example.com
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: gateway, port: { name: http } } } }
