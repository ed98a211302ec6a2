apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  creationTimestamp: "2026-12-05T10:21:20Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-fdfbwl
  name: quick-start-fdfbwl-control-plane-n9l24
  namespace: quick-start-trst5h
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
    controller: true
    kind: KubeadmControlPlane
    name: quick-start-fdfbwl-control-plane
    uid: 9b5f833a-106d-4987-b9ca-70c56dcb9ff9
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: quick-start-fdfbwl-control-plane-n9l24
  clusterName: quick-start-fdfbwl
  infrastructureRef:
    kind: AzureMachine
    name: quick-start-fdfbwl-control-plane-n9l24
status:
  conditions:
  - lastTransitionTime: "2026-12-05T10:34:50Z"
    status: "True"
    type: BootstrapReady
  - lastTransitionTime: "2026-12-05T10:34:50Z"
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2026-12-05T10:34:50Z"
    reason: NodeProvisioning
    severity: Warning
    status: "False"
    type: NodeHealthy
  phase: Provisioned
