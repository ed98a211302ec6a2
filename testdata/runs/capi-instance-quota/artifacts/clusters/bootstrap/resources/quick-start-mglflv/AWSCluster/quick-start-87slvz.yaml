apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata:
  creationTimestamp: "2026-10-12T18:58:24Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-87slvz
  name: quick-start-87slvz
  namespace: quick-start-mglflv
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    controller: true
    kind: Cluster
    name: quick-start-87slvz
    uid: bea93ffe-a475-43f4-8613-1ea7b58c6ac5
spec:
  region: us-west-2
status:
  conditions:
  - lastTransitionTime: "2026-10-12T18:58:34Z"
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-10-12T18:58:34Z"
    status: "True"
    type: VpcReady
  - lastTransitionTime: "2026-10-12T18:58:34Z"
    status: "True"
    type: LoadBalancerReady
  ready: true
