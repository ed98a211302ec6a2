apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  creationTimestamp: "2026-12-02T09:11:26Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-vzj8q5
  name: quick-start-vzj8q5-md-0-wwgks-2k7b9
  namespace: quick-start-ddmm9j
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    controller: true
    kind: MachineSet
    name: quick-start-vzj8q5-md-0-wwgks
    uid: 4477b160-0591-455d-929e-27f4bdb6f34b
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: quick-start-vzj8q5-md-0-wwgks-2k7b9
  clusterName: quick-start-vzj8q5
  infrastructureRef:
    kind: OpenStackMachine
    name: quick-start-vzj8q5-md-0-wwgks-2k7b9
status:
  conditions:
  - lastTransitionTime: "2026-12-02T09:19:56Z"
    reason: InstanceStateError
    severity: Error
    status: "False"
    type: InfrastructureReady
  failureMessage: 'Failure detected from referenced resource infrastructure.cluster.x-k8s.io/v1beta1,
    Kind=OpenStackMachine with name "quick-start-vzj8q5-md-0-wwgks-2k7b9": error creating
    OpenStack instance 50f1a26b-0a8e-4384-9564-8e806d711897, status changed to error:
    No valid host was found. There are not enough hosts available.'
  failureReason: CreateError
  phase: Failed
