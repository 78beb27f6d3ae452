# Holds the server's volume while the server is stopped, for `kgp-state restore`.
# docs/deployment.md has the steps.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kgp-restore
spec:
  replicas: 0
  selector:
    matchLabels:
      app.kubernetes.io/component: restore
  template:
    metadata:
      labels:
        app.kubernetes.io/component: restore
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # As process 1, sleep ignores SIGTERM.
      terminationGracePeriodSeconds: 1
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: restore
          image: kgp
          command: [sleep, infinity]
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {cpu: "1", memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: state
              mountPath: /var/lib/kgp/state
      volumes:
        - name: state
          persistentVolumeClaim:
            claimName: state-kgp-server-0
