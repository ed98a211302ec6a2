apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  creationTimestamp: "2026-10-12T18:58:24Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-87slvz
  name: quick-start-87slvz
  namespace: quick-start-mglflv
spec:
  controlPlaneRef:
    kind: KubeadmControlPlane
    name: quick-start-87slvz-control-plane
  infrastructureRef:
    kind: AWSCluster
    name: quick-start-87slvz
status:
  conditions:
  - lastTransitionTime: "2026-10-12T18:58:44Z"
    message: 0 of 3 completed
    reason: InstanceProvisionFailed @ Machine/quick-start-87slvz-control-plane-6kr89
    severity: Error
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-10-12T18:58:34Z"
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2026-10-12T18:58:44Z"
    message: 0 of 3 completed
    reason: InstanceProvisionFailed @ Machine/quick-start-87slvz-control-plane-6kr89
    severity: Error
    status: "False"
    type: ControlPlaneReady
  phase: Provisioned
