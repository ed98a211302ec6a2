apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  creationTimestamp: "2026-10-12T18:58:24Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-87slvz
  name: quick-start-87slvz-control-plane-6kr89
  namespace: quick-start-mglflv
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
    controller: true
    kind: KubeadmControlPlane
    name: quick-start-87slvz-control-plane
    uid: 94b603df-1ea6-4011-94e0-201cfac4b6ba
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: quick-start-87slvz-control-plane-6kr89
  clusterName: quick-start-87slvz
  infrastructureRef:
    kind: AWSMachine
    name: quick-start-87slvz-control-plane-6kr89
status:
  conditions:
  - lastTransitionTime: "2026-10-12T18:58:39Z"
    status: "True"
    type: BootstrapReady
  - lastTransitionTime: "2026-10-12T18:58:44Z"
    message: 0 of 3 completed
    reason: InstanceProvisionFailed
    severity: Error
    status: "False"
    type: InfrastructureReady
  - lastTransitionTime: "2026-10-12T18:58:39Z"
    reason: WaitingForNodeRef
    severity: Info
    status: "False"
    type: NodeHealthy
  phase: Provisioning
