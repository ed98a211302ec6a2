apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachine
metadata:
  creationTimestamp: "2026-10-12T18:58:24Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-87slvz
  name: quick-start-87slvz-control-plane-6kr89
  namespace: quick-start-mglflv
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    controller: true
    kind: Machine
    name: quick-start-87slvz-control-plane-6kr89
    uid: d0c5f696-039b-4f5e-a2df-2bab0348cd8d
spec:
  instanceType: t3.large
status:
  conditions:
  - lastTransitionTime: "2026-10-12T18:58:44Z"
    message: 0 of 3 completed
    reason: InstanceProvisionFailed
    severity: Error
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-10-12T19:18:09Z"
    message: 'failed to create AWSMachine instance: failed to run instance: operation
      error EC2: RunInstances, https response error StatusCode: 400, RequestID: af79a6b8-193c-4c13-a2b0-3af7b551633e,
      api error VcpuLimitExceeded: You have requested more vCPU capacity than your
      current vCPU limit of 32 allows for the instance bucket that the specified instance
      type belongs to. Please visit http://aws.amazon.com/contact-us/ec2-request to
      request an adjustment to this limit.'
    reason: InstanceProvisionFailed
    severity: Error
    status: "False"
    type: InstanceReady
  ready: false
