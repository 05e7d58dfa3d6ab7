# Set the host, and put its certificate in the secret gateway-tls. In your ingress controller, raise the read timeout
# for event streams.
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
