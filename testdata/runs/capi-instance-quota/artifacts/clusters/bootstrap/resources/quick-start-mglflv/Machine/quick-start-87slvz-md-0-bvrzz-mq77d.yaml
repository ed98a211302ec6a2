apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  creationTimestamp: "2026-10-12T18:58:24Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-87slvz
  name: quick-start-87slvz-md-0-bvrzz-mq77d
  namespace: quick-start-mglflv
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    controller: true
    kind: MachineSet
    name: quick-start-87slvz-md-0-bvrzz
    uid: a26a1713-f05e-4871-bfee-208def5b5ecb
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: quick-start-87slvz-md-0-bvrzz-mq77d
  clusterName: quick-start-87slvz
  infrastructureRef:
    kind: AWSMachine
    name: quick-start-87slvz-md-0-bvrzz-mq77d
status:
  conditions:
  - lastTransitionTime: "2026-10-12T18:57:04Z"
    reason: WaitingForControlPlaneAvailable
    severity: Info
    status: "False"
    type: BootstrapReady
  phase: Pending
