apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-12-21T12:29:27Z"
  deletionTimestamp: "2026-12-21T12:29:42Z"
  finalizers:
  - machine.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-xtjtds
  name: quick-start-xtjtds-md-0-zww5q-jdc2h
  namespace: quick-start-frthxq
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    controller: true
    kind: MachineSet
    name: quick-start-xtjtds-md-0-zww5q
    uid: 0b261ab9-1231-4fd4-9c9a-f6c8df054b9d
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: quick-start-xtjtds-md-0-zww5q-jdc2h
  clusterName: quick-start-xtjtds
  infrastructureRef:
    kind: DockerMachine
    name: quick-start-xtjtds-md-0-zww5q-jdc2h
status:
  conditions:
  - lastTransitionTime: "2026-12-21T12:29:47Z"
    message: |-
      Drain not completed yet:
      * Pod default/web-0: cannot evict pod as it would violate the pod's disruption budget
    observedGeneration: 1
    reason: DrainingNode
    status: "True"
    type: Deleting
  - lastTransitionTime: "2026-12-21T12:25:57Z"
    observedGeneration: 1
    reason: NodeHealthy
    status: "True"
    type: NodeHealthy
  phase: Deleting
