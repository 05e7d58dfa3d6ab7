apiVersion: apps/v1
kind: Deployment
metadata: { name: gateway, namespace: sentinel }
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: sentinel, app.kubernetes.io/component: gateway }
  template:
    metadata:
      labels: { app.kubernetes.io/name: sentinel, app.kubernetes.io/component: gateway }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # GW_DRAIN_SECONDS, and 15 more.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: gateway
          image: sentinel
          args:
            [
              serve,
              --no-worker,
              --host,
              0.0.0.0,
              --port,
              "8000",
              --metrics-port,
              "9464",
              --data-dir,
              /data,
              --allow,
              $(ALLOW),
            ]
          envFrom: [{ configMapRef: { name: settings } }, { secretRef: { name: credentials } }]
          # Lets the ingress learn that the pod is going before it stops listening.
          lifecycle: { preStop: { exec: { command: [sleep, "5"] } } }
          ports: [{ name: http, containerPort: 8000 }, { name: metrics, containerPort: 9464 }]
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 150 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 10, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, timeoutSeconds: 5, periodSeconds: 5 }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
            - { name: operator-files, mountPath: /etc/sentinel, readOnly: true }
            - { name: credentials, mountPath: /run/secrets/sentinel, readOnly: true }
      volumes:
        - { name: data, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
        - { name: operator-files, configMap: { name: operator-files } }
        - { name: credentials, secret: { secretName: credentials } }
---
apiVersion: v1
kind: Service
metadata: { name: gateway, namespace: sentinel }
spec:
  selector: { app.kubernetes.io/name: sentinel, app.kubernetes.io/component: gateway }
  ports: [{ name: http, port: 80, targetPort: http }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: gateway, namespace: sentinel }
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: sentinel, app.kubernetes.io/component: gateway }
