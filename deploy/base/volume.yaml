apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: leadline
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
