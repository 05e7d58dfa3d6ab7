apiVersion: apps/v1
kind: Deployment
metadata: { name: worker, namespace: sentinel }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: sentinel, app.kubernetes.io/component: worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: sentinel, app.kubernetes.io/component: worker }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      serviceAccountName: worker
      enableServiceLinks: false
      # GW_DRAIN_SECONDS, and 15 more.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: worker
          image: sentinel
          args: [worker, --host, 0.0.0.0, --port, "8000", --metrics-port, "9464", --data-dir, /data, --allow, $(ALLOW)]
          envFrom: [{ configMapRef: { name: settings } }, { secretRef: { name: credentials } }]
          env: [{ name: RUNNER_K8S_COURIER_IMAGE, value: sentinel }]
          ports: [{ name: http, containerPort: 8000 }, { name: metrics, containerPort: 9464 }]
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 150 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 10, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, timeoutSeconds: 5, periodSeconds: 5 }
          resources:
            requests: { cpu: "1", memory: 1Gi, ephemeral-storage: 20Gi }
            limits: { memory: 4Gi }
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
# One worker for each GW_WORKERS unfinished runs. The metric comes through an adapter. Every process reports the same
# value, so with prometheus-adapter:
#   externalRules:
#     - seriesQuery: sentinel_queue_depth
#       resources: { overrides: { namespace: { resource: namespace } } }
#       metricsQuery: max(<<.Series>>{<<.LabelMatchers>>})
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: worker, namespace: sentinel }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: worker }
  minReplicas: 1
  maxReplicas: 6
  metrics:
    - type: External
      external:
        metric: { name: sentinel_queue_depth }
        target: { type: AverageValue, averageValue: "4" }
  # A worker that goes takes its mirrors and installed packages with it.
  behavior: { scaleDown: { stabilizationWindowSeconds: 900 } }
