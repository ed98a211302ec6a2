apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  creationTimestamp: "2026-12-26T10:10:02Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-bgwbm8
  name: quick-start-bgwbm8
  namespace: quick-start-2gdl25
spec:
  controlPlaneRef:
    kind: KubeadmControlPlane
    name: quick-start-bgwbm8-control-plane
  infrastructureRef:
    kind: AWSCluster
    name: quick-start-bgwbm8
status:
  conditions:
  - lastTransitionTime: "2026-12-26T10:10:22Z"
    message: 0 of 8 completed
    reason: VpcReconciliationFailed
    severity: Error
    status: "False"
    type: InfrastructureReady
  phase: Provisioning
