apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachine
metadata:
  creationTimestamp: "2026-10-12T18:58:24Z"
  labels:
    cluster.x-k8s.io/cluster-name: md-scale-s5fcfw
  name: md-scale-s5fcfw-md-0-jnn76
  namespace: md-scale-gqck8g
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    controller: true
    kind: Machine
    name: md-scale-s5fcfw-md-0-jnn76
    uid: 56e61bee-4b85-4e62-be09-3f53190875ef
spec: {}
status:
  conditions:
  - lastTransitionTime: "2026-10-12T19:05:14Z"
    reason: InstanceTerminated
    severity: Error
    status: "False"
    type: InstanceReady
  failureMessage: EC2 instance state "terminated" is unexpected
  failureReason: UpdateError
