apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  creationTimestamp: "2026-12-05T10:21:20Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-fdfbwl
  name: quick-start-fdfbwl
  namespace: quick-start-trst5h
spec:
  controlPlaneRef:
    kind: KubeadmControlPlane
    name: quick-start-fdfbwl-control-plane
  infrastructureRef:
    kind: AzureCluster
    name: quick-start-fdfbwl
status:
  conditions:
  - lastTransitionTime: "2026-12-05T10:34:50Z"
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2026-12-05T10:34:50Z"
    message: Waiting for control plane provider to indicate the control plane has
      been initialized
    reason: WaitingForControlPlaneProviderInitialized
    severity: Info
    status: "False"
    type: ControlPlaneInitialized
  phase: Provisioned
