apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-11-09T18:13:34Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-hrg4tb
  name: quick-start-hrg4tb-md-0-m8ldg-hmvwk
  namespace: quick-start-xbmf5r
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    controller: true
    kind: MachineSet
    name: quick-start-hrg4tb-md-0-m8ldg
    uid: 34024760-855b-4aa1-ad8d-4d540fa6e082
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: quick-start-hrg4tb-md-0-m8ldg-hmvwk
  clusterName: quick-start-hrg4tb
  infrastructureRef:
    kind: HCloudMachine
    name: quick-start-hrg4tb-md-0-m8ldg-hmvwk
status:
  conditions:
  - lastTransitionTime: "2026-11-09T18:22:04Z"
    message: |-
      * InfrastructureReady: failed to create HCloud server: limit of 3600 requests per hour reached (rate_limit_exceeded)
      * NodeHealthy: Waiting for HCloudMachine to report spec.providerID
    observedGeneration: 1
    reason: NotReady
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-11-09T18:22:04Z"
    message: 'failed to create HCloud server: limit of 3600 requests per hour reached
      (rate_limit_exceeded)'
    observedGeneration: 1
    reason: RateLimitExceeded
    status: "False"
    type: InfrastructureReady
  - lastTransitionTime: "2026-11-09T18:22:04Z"
    message: Waiting for HCloudMachine to report spec.providerID
    observedGeneration: 1
    reason: InspectionFailed
    status: Unknown
    type: NodeHealthy
  - lastTransitionTime: "2026-11-09T18:22:04Z"
    observedGeneration: 1
    reason: NotDeleting
    status: "False"
    type: Deleting
  phase: Provisioning
