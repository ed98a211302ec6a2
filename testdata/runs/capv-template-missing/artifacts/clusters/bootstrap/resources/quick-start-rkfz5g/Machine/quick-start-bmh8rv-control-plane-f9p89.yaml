apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  creationTimestamp: "2026-12-17T11:38:17Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-bmh8rv
  name: quick-start-bmh8rv-control-plane-f9p89
  namespace: quick-start-rkfz5g
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
    controller: true
    kind: KubeadmControlPlane
    name: quick-start-bmh8rv-control-plane
    uid: c0c63d84-264c-46a2-b7c4-6b5c1f9b3bac
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: quick-start-bmh8rv-control-plane-f9p89
  clusterName: quick-start-bmh8rv
  infrastructureRef:
    kind: VSphereMachine
    name: quick-start-bmh8rv-control-plane-f9p89
status:
  conditions:
  - lastTransitionTime: "2026-12-17T11:41:47Z"
    message: 1 of 2 completed
    reason: CloningFailed
    severity: Warning
    status: "False"
    type: InfrastructureReady
  phase: Provisioning
