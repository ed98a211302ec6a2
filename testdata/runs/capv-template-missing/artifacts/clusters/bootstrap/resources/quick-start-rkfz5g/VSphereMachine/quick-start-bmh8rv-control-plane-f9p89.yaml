apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: VSphereMachine
metadata:
  creationTimestamp: "2026-12-17T11:38:17Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-bmh8rv
  name: quick-start-bmh8rv-control-plane-f9p89
  namespace: quick-start-rkfz5g
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    controller: true
    kind: Machine
    name: quick-start-bmh8rv-control-plane-f9p89
    uid: 089fabe1-2160-4a1e-a3ce-e07a0e73e91a
spec: {}
status:
  conditions:
  - lastTransitionTime: "2026-12-17T11:41:47Z"
    message: 1 of 2 completed
    reason: CloningFailed
    severity: Warning
    status: "False"
    type: VMProvisioned
