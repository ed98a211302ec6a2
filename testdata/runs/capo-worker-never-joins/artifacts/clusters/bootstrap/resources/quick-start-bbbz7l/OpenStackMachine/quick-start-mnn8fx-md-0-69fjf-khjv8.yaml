apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackMachine
metadata:
  creationTimestamp: "2026-12-15T18:27:53Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-mnn8fx
  name: quick-start-mnn8fx-md-0-69fjf-khjv8
  namespace: quick-start-bbbz7l
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    controller: true
    kind: Machine
    name: quick-start-mnn8fx-md-0-69fjf-khjv8
    uid: c80fccb2-7a04-4869-8d2d-c3a8c91e8e8f
spec: {}
status:
  conditions:
  - lastTransitionTime: "2026-12-15T18:36:23Z"
    status: "True"
    type: Ready
  ready: true
