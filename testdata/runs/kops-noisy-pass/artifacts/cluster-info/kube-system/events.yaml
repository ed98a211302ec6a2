apiVersion: v1
items:
- apiVersion: v1
  count: 3
  firstTimestamp: "2026-12-12T17:45:28Z"
  involvedObject:
    kind: Pod
    name: calico-node-wqzn8
    namespace: kube-system
  kind: Event
  lastTimestamp: "2026-12-12T17:45:48Z"
  message: 'Readiness probe failed: calico/node is not ready: BIRD is not ready: Error
    querying BIRD'
  metadata:
    name: calico-node-wqzn8.18cd4193e5615780
    namespace: kube-system
  reason: Unhealthy
  type: Warning
kind: List
metadata: {}
