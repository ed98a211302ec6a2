apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  creationTimestamp: "2026-12-11T09:34:40Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-5bsh6h
  name: quick-start-5bsh6h-control-plane-7lbk5
  namespace: quick-start-f84p5c
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
    controller: true
    kind: KubeadmControlPlane
    name: quick-start-5bsh6h-control-plane
    uid: de774673-14cd-473a-bcf0-3c1259dcf9c5
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: quick-start-5bsh6h-control-plane-7lbk5
  clusterName: quick-start-5bsh6h
  infrastructureRef:
    kind: AWSMachine
    name: quick-start-5bsh6h-control-plane-7lbk5
status:
  conditions:
  - lastTransitionTime: "2026-12-11T09:48:10Z"
    reason: WaitingForInfrastructure
    severity: Info
    status: "False"
    type: InfrastructureReady
  phase: Provisioning
