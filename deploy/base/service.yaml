apiVersion: v1
kind: Service
metadata:
  name: leadline
spec:
  ports:
  - name: http
    port: 80
    targetPort: http
