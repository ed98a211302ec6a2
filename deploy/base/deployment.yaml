apiVersion: apps/v1
kind: Deployment
metadata:
  name: leadline
spec:
  replicas: 1
  # SQLite takes one process at a time.
  strategy:
    type: Recreate
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: leadline
        image: leadline
        args:
        - serve
        - --listen=:8080
        - --database=$(DATABASE)
        - --hmac-secret-file=/etc/webhook/hmac
        - --github-token-path=/etc/github/token
        - --github-endpoint=http://ghproxy
        - --github-endpoint=https://api.github.com
        # Set these four for your Prow. The presubmits of --comment-on are caught up without --watch.
        - --bucket=my-prow-bucket
        - --deck-url=https://prow.example.com
        - --comment-on=my-org/my-repo
        - --watch=^periodic-
        env:
        - name: DATABASE
          value: /data/leadline.db
        # Makes Go collect harder before the pod's limit is reached.
        - name: GOMEMLIMIT
          value: 800MiB
        ports:
        - name: http
          containerPort: 8080
        # The listener opens only after migrations.
        startupProbe:
          httpGet: {path: /healthz, port: http}
          periodSeconds: 1
          failureThreshold: 300
        livenessProbe:
          httpGet: {path: /healthz, port: http}
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: http}
          periodSeconds: 5
          timeoutSeconds: 3
        resources:
          requests: {cpu: 250m, memory: 256Mi}
          limits: {cpu: "2", memory: 1Gi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop: [ALL]
        volumeMounts:
        - {name: data, mountPath: /data}
        - {name: tmp, mountPath: /tmp}
        - {name: hmac, mountPath: /etc/webhook, readOnly: true}
        - {name: github, mountPath: /etc/github, readOnly: true}
      volumes:
      - name: data
        persistentVolumeClaim:
          claimName: leadline
      # For SQLite's larger sorts.
      - name: tmp
        emptyDir:
          sizeLimit: 256Mi
      - name: hmac
        secret:
          secretName: hmac-token
      - name: github
        secret:
          secretName: leadline-github
