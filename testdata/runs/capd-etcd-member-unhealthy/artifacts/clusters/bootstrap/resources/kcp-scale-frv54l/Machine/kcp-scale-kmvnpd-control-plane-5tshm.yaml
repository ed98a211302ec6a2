apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-09-13T14:49:31Z"
  labels:
    cluster.x-k8s.io/cluster-name: kcp-scale-kmvnpd
  name: kcp-scale-kmvnpd-control-plane-5tshm
  namespace: kcp-scale-frv54l
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    controller: true
    kind: KubeadmControlPlane
    name: kcp-scale-kmvnpd-control-plane
    uid: 38f519b6-bc3b-4c4b-8e96-99b40718b8ce
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: kcp-scale-kmvnpd-control-plane-5tshm
  clusterName: kcp-scale-kmvnpd
  infrastructureRef:
    kind: DockerMachine
    name: kcp-scale-kmvnpd-control-plane-5tshm
status:
  conditions:
  - lastTransitionTime: "2026-09-13T14:53:01Z"
    observedGeneration: 1
    reason: Running
    status: "True"
    type: APIServerPodHealthy
  - lastTransitionTime: "2026-09-13T14:53:01Z"
    message: 'Etcd member reports alarms: NOSPACE'
    observedGeneration: 1
    reason: NotHealthy
    status: "False"
    type: EtcdMemberHealthy
  - lastTransitionTime: "2026-09-13T14:53:01Z"
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  phase: Running
