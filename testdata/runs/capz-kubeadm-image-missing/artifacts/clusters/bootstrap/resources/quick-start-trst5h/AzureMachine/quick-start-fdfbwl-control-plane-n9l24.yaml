apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata:
  creationTimestamp: "2026-12-05T10:21:20Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-fdfbwl
  name: quick-start-fdfbwl-control-plane-n9l24
  namespace: quick-start-trst5h
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    controller: true
    kind: Machine
    name: quick-start-fdfbwl-control-plane-n9l24
    uid: 62bf0edd-2d4e-42a1-aa14-c58a1ae06210
spec: {}
status:
  conditions:
  - lastTransitionTime: "2026-12-05T10:34:50Z"
    status: "True"
    type: Ready
  ready: true
