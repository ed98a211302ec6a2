apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  creationTimestamp: "2026-09-13T14:49:31Z"
  labels:
    cluster.x-k8s.io/cluster-name: kcp-scale-kmvnpd
  name: kcp-scale-kmvnpd-control-plane
  namespace: kcp-scale-frv54l
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    controller: true
    kind: Cluster
    name: kcp-scale-kmvnpd
    uid: b0062eae-2f35-498f-b200-76ef9c59b93d
spec: {}
status:
  conditions:
  - lastTransitionTime: "2026-09-13T14:53:01Z"
    observedGeneration: 1
    reason: Initialized
    status: "True"
    type: Initialized
  - lastTransitionTime: "2026-09-13T14:53:01Z"
    message: |-
      * Machine kcp-scale-kmvnpd-control-plane-5tshm:
        * EtcdMemberHealthy: Etcd member reports alarms: NOSPACE
    observedGeneration: 1
    reason: NotHealthy
    status: "False"
    type: EtcdClusterHealthy
  - lastTransitionTime: "2026-09-13T14:53:01Z"
    observedGeneration: 1
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2026-09-13T14:53:01Z"
    message: |-
      Scaling up from 2 to 3 replicas is blocked because:
      * waiting for etcd cluster to become healthy
    observedGeneration: 1
    reason: ScalingUp
    status: "True"
    type: ScalingUp
  replicas: 2
