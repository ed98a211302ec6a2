apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  creationTimestamp: "2026-12-16T15:54:40Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-tjrw8h
  name: quick-start-tjrw8h
  namespace: quick-start-gt8vjw
spec:
  controlPlaneRef:
    kind: KubeadmControlPlane
    name: quick-start-tjrw8h-control-plane
  infrastructureRef:
    kind: DockerCluster
    name: quick-start-tjrw8h
status:
  conditions:
  - lastTransitionTime: "2026-12-16T15:53:10Z"
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2026-12-16T15:53:10Z"
    status: "True"
    type: ControlPlaneInitialized
  phase: Provisioned
