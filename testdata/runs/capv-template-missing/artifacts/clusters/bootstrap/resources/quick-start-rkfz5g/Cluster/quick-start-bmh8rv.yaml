apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  creationTimestamp: "2026-12-17T11:38:17Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-bmh8rv
  name: quick-start-bmh8rv
  namespace: quick-start-rkfz5g
spec:
  controlPlaneRef:
    kind: KubeadmControlPlane
    name: quick-start-bmh8rv-control-plane
  infrastructureRef:
    kind: VSphereCluster
    name: quick-start-bmh8rv
status:
  conditions:
  - lastTransitionTime: "2026-12-17T11:41:47Z"
    status: "True"
    type: InfrastructureReady
  phase: Provisioned
