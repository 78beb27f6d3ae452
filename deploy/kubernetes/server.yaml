apiVersion: v1
kind: Service
metadata:
  name: kgp-server
spec:
  selector:
    app.kubernetes.io/component: server
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
    - name: metrics
      port: 9464
      targetPort: metrics
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: kgp-server
spec:
  # Servers share nothing, so a second one would have runs of its own.
  replicas: 1
  serviceName: kgp-server
  selector:
    matchLabels:
      app.kubernetes.io/component: server
  template:
    metadata:
      labels:
        app.kubernetes.io/component: server
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      automountServiceAccountToken: false
      # The links to this Service would be variables that start with KGP_SERVER_, as the settings do.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: server
          image: kgp
          command: [kgp-server]
          env:
            - name: KGP_SERVER_LISTEN
              value: 0.0.0.0:50051
            - name: KGP_SERVER_METRICS_LISTEN
              value: 0.0.0.0:9464
            - name: KGP_SERVER_STATE_DIR
              value: /var/lib/kgp/state
            - name: KGP_SERVER_LOG_FORMAT
              value: json
            - name: KGP_SERVER_TOKEN
              valueFrom:
                secretKeyRef: {name: kgp-tokens, key: client-token}
            - name: KGP_WORKER_TOKEN
              valueFrom:
                secretKeyRef: {name: kgp-tokens, key: worker-token}
          ports:
            - name: grpc
              containerPort: 50051
            - name: metrics
              containerPort: 9464
          # Over HTTP, since a gRPC probe cannot use TLS. A start may have a state folder to migrate.
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 4Gi}
            limits: {cpu: "2", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: state
              mountPath: /var/lib/kgp/state
            - name: tmp
              mountPath: /tmp
      volumes:
        # For SQLite's temporary files.
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        # Use a block device: SQLite's journal does not work over NFS.
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 10Gi
