apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2026-11-09T18:13:34Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-hrg4tb
  name: quick-start-hrg4tb
  namespace: quick-start-xbmf5r
spec:
  controlPlaneRef:
    kind: KubeadmControlPlane
    name: quick-start-hrg4tb-control-plane
  infrastructureRef:
    kind: HCloudCluster
    name: quick-start-hrg4tb
status:
  conditions:
  - lastTransitionTime: "2026-11-09T18:22:04Z"
    message: |-
      * WorkersAvailable:
        * MachineDeployment quick-start-hrg4tb-md-0: 0 available replicas, at least 1 required
    observedGeneration: 1
    reason: NotAvailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-11-09T18:22:04Z"
    observedGeneration: 1
    reason: NotDeleting
    status: "False"
    type: Deleting
  - lastTransitionTime: "2026-11-09T18:22:04Z"
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2026-11-09T18:22:04Z"
    message: Scaling up from 0 to 1 replicas
    observedGeneration: 1
    reason: ScalingUp
    status: "True"
    type: ScalingUp
  phase: Provisioned
