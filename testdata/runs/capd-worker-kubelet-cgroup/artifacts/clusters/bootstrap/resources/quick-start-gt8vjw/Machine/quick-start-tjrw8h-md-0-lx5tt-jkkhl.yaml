apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  creationTimestamp: "2026-12-16T15:54:40Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-tjrw8h
  name: quick-start-tjrw8h-md-0-lx5tt-jkkhl
  namespace: quick-start-gt8vjw
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    controller: true
    kind: MachineSet
    name: quick-start-tjrw8h-md-0-lx5tt
    uid: 773b2b13-7bf2-481d-83d8-d13f60c0f353
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: quick-start-tjrw8h-md-0-lx5tt-jkkhl
  clusterName: quick-start-tjrw8h
  infrastructureRef:
    kind: DockerMachine
    name: quick-start-tjrw8h-md-0-lx5tt-jkkhl
status:
  conditions:
  - lastTransitionTime: "2026-12-16T15:53:10Z"
    status: "True"
    type: BootstrapReady
  - lastTransitionTime: "2026-12-16T15:53:10Z"
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2026-12-16T15:53:10Z"
    reason: NodeProvisioning
    severity: Warning
    status: "False"
    type: NodeHealthy
  phase: Provisioned
