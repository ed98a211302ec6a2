apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  creationTimestamp: "2026-09-03T00:56:41Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-mqfqb9
  name: quick-start-mqfqb9
  namespace: quick-start-5pzk78
spec:
  controlPlaneRef:
    kind: KubeadmControlPlane
    name: quick-start-mqfqb9-control-plane
  infrastructureRef:
    kind: AWSCluster
    name: quick-start-mqfqb9
status:
  conditions:
  - lastTransitionTime: "2026-09-03T01:05:11Z"
    reason: WaitingForInfrastructure
    severity: Info
    status: "False"
    type: InfrastructureReady
  phase: Provisioning
