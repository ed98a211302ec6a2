apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata:
  creationTimestamp: "2026-10-12T18:58:24Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-87slvz
  name: quick-start-87slvz-control-plane
  namespace: quick-start-mglflv
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    controller: true
    kind: Cluster
    name: quick-start-87slvz
    uid: 5fbcaf03-4342-4451-8892-07696ef7660b
spec:
  replicas: 1
status:
  conditions:
  - lastTransitionTime: "2026-10-12T18:58:39Z"
    reason: WaitingForKubeadmInit
    severity: Info
    status: "False"
    type: Available
  - lastTransitionTime: "2026-10-12T18:58:44Z"
    message: 0 of 3 completed
    reason: InstanceProvisionFailed @ Machine/quick-start-87slvz-control-plane-6kr89
    severity: Error
    status: "False"
    type: MachinesReady
  replicas: 1
  unavailableReplicas: 1
