apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: leadline
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app: leadline
