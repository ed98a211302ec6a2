apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: VSphereVM
metadata:
  creationTimestamp: "2026-12-17T11:38:17Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-bmh8rv
  name: quick-start-bmh8rv-control-plane-f9p89
  namespace: quick-start-rkfz5g
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    controller: true
    kind: VSphereMachine
    name: quick-start-bmh8rv-control-plane-f9p89
    uid: d5e338fd-4396-4cfd-b493-07dec22340a0
spec: {}
status:
  conditions:
  - lastTransitionTime: "2026-12-17T11:41:47Z"
    status: "True"
    type: VCenterAvailable
  - lastTransitionTime: "2026-12-17T11:41:47Z"
    message: 'unable to find template by name "ubuntu-2404-kube-v1.34.1": vm ''ubuntu-2404-kube-v1.34.1''
      not found'
    reason: CloningFailed
    severity: Warning
    status: "False"
    type: VMProvisioned
