apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  creationTimestamp: "2026-12-15T18:27:53Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-mnn8fx
  name: quick-start-mnn8fx
  namespace: quick-start-bbbz7l
spec:
  controlPlaneRef:
    kind: KubeadmControlPlane
    name: quick-start-mnn8fx-control-plane
  infrastructureRef:
    kind: OpenStackCluster
    name: quick-start-mnn8fx
status:
  conditions:
  - lastTransitionTime: "2026-12-15T18:36:23Z"
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2026-12-15T18:36:23Z"
    status: "True"
    type: ControlPlaneInitialized
  phase: Provisioned
