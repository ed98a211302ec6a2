apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata:
  creationTimestamp: "2026-12-26T10:10:02Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-bgwbm8
  name: quick-start-bgwbm8
  namespace: quick-start-2gdl25
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    controller: true
    kind: Cluster
    name: quick-start-bgwbm8
    uid: 983e48ab-d37b-40ed-b9c9-b05b2f0b96e3
spec: {}
status:
  conditions:
  - lastTransitionTime: "2026-12-26T10:24:42Z"
    message: 'failed to create new managed VPC: failed to create vpc: operation error
      EC2: CreateVpc, https response error StatusCode: 400, RequestID: 542155e7-3afe-4553-b55a-25df5497ee38,
      api error VpcLimitExceeded: The maximum number of VPCs has been reached.'
    reason: VpcReconciliationFailed
    severity: Error
    status: "False"
    type: VpcReady
  ready: false
