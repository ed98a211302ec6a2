apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  creationTimestamp: "2026-12-15T18:27:53Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-mnn8fx
  name: quick-start-mnn8fx-md-0-69fjf-khjv8
  namespace: quick-start-bbbz7l
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    controller: true
    kind: MachineSet
    name: quick-start-mnn8fx-md-0-69fjf
    uid: 259fc358-4998-4ee2-9f6b-bf97bc188a7c
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: quick-start-mnn8fx-md-0-69fjf-khjv8
  clusterName: quick-start-mnn8fx
  infrastructureRef:
    kind: OpenStackMachine
    name: quick-start-mnn8fx-md-0-69fjf-khjv8
status:
  conditions:
  - lastTransitionTime: "2026-12-15T18:36:23Z"
    status: "True"
    type: BootstrapReady
  - lastTransitionTime: "2026-12-15T18:36:23Z"
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2026-12-15T18:36:23Z"
    reason: NodeProvisioning
    severity: Warning
    status: "False"
    type: NodeHealthy
  phase: Provisioned
