apiVersion: apps/v1
kind: Deployment
metadata:
  name: leadline
spec:
  replicas: 2
  # Hook does not send an event again, so one replica is always up.
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
  template:
    spec:
      terminationGracePeriodSeconds: 35
      containers:
      - name: leadline
        env:
        - name: DATABASE
          value: postgres://
        envFrom:
        - secretRef:
            name: leadline-postgres
        # Keeps listening until the Service has stopped sending requests here.
        lifecycle:
          preStop:
            sleep: {seconds: 5}
        volumeMounts:
        - {mountPath: /data, $patch: delete}
      volumes:
      - {name: data, $patch: delete}
