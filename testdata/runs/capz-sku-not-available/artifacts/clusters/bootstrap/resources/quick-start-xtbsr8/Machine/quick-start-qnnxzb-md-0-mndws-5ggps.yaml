apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  creationTimestamp: "2026-09-03T07:53:00Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-qnnxzb
  name: quick-start-qnnxzb-md-0-mndws-5ggps
  namespace: quick-start-xtbsr8
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    controller: true
    kind: MachineSet
    name: quick-start-qnnxzb-md-0-mndws
    uid: 95debe8f-c002-4a23-9cf0-e7d7892896e6
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: quick-start-qnnxzb-md-0-mndws-5ggps
  clusterName: quick-start-qnnxzb
  infrastructureRef:
    kind: AzureMachine
    name: quick-start-qnnxzb-md-0-mndws-5ggps
status:
  conditions:
  - lastTransitionTime: "2026-09-03T08:01:30Z"
    message: 1 of 2 completed
    reason: Failed
    severity: Error
    status: "False"
    type: InfrastructureReady
  phase: Provisioning
