apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackMachine
metadata:
  creationTimestamp: "2026-12-02T09:11:26Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-vzj8q5
  name: quick-start-vzj8q5-md-0-wwgks-2k7b9
  namespace: quick-start-ddmm9j
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    controller: true
    kind: Machine
    name: quick-start-vzj8q5-md-0-wwgks-2k7b9
    uid: 57113b92-f6ee-434d-91b2-16b4f7590f0a
spec: {}
status:
  conditions:
  - lastTransitionTime: "2026-12-02T09:19:56Z"
    reason: InstanceStateError
    severity: Error
    status: "False"
    type: InstanceReady
  failureMessage: 'error creating OpenStack instance 50f1a26b-0a8e-4384-9564-8e806d711897,
    status changed to error: No valid host was found. There are not enough hosts available.'
  failureReason: CreateError
