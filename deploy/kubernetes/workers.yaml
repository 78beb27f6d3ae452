apiVersion: apps/v1
kind: Deployment
metadata:
  name: kgp-worker
spec:
  # No replicas here, or each apply would undo the autoscaler's choice.
  selector:
    matchLabels:
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/component: worker
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9465"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: worker
          image: kgp
          command: [kgp-worker]
          env:
            - name: KGP_WORKER_SERVER
              value: kgp-server:50051
            - name: KGP_WORKER_METRICS_LISTEN
              value: 0.0.0.0:9465
            - name: KGP_WORKER_LOG_FORMAT
              value: json
            - name: KGP_WORKER_TOKEN
              valueFrom:
                secretKeyRef: {name: kgp-tokens, key: worker-token}
          ports:
            - name: metrics
              containerPort: 9465
          # These pass while the server is away, since a restart would not bring it back.
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          # The worker reads these limits, for its threads and for the tasks that it takes.
          resources:
            requests: {cpu: "1", memory: 4Gi}
            limits: {cpu: "1", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
---
# An idle worker uses next to no processor time, so this adds workers only while they have tasks.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: kgp-worker
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: kgp-worker
  minReplicas: 1
  maxReplicas: 16
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 60
