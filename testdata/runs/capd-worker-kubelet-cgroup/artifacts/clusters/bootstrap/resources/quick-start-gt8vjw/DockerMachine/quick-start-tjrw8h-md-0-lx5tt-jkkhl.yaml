apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: DockerMachine
metadata:
  creationTimestamp: "2026-12-16T15:54:40Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-tjrw8h
  name: quick-start-tjrw8h-md-0-lx5tt-jkkhl
  namespace: quick-start-gt8vjw
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    controller: true
    kind: Machine
    name: quick-start-tjrw8h-md-0-lx5tt-jkkhl
    uid: a793d91a-a906-428f-90d4-20365dc1eef5
spec: {}
status:
  conditions:
  - lastTransitionTime: "2026-12-16T15:53:10Z"
    status: "True"
    type: Ready
  ready: true
