apiVersion: v1
items:
- apiVersion: v1
  count: 2
  firstTimestamp: "2026-12-18T09:22:54Z"
  involvedObject:
    kind: Pod
    name: cilium-operator-ggvk4rjwsl-jxwv6
    namespace: kube-system
  kind: Event
  lastTimestamp: "2026-12-18T09:23:09Z"
  message: 'Readiness probe failed: Get "http://127.0.0.1:9234/healthz": dial tcp
    127.0.0.1:9234: connect: connection refused'
  metadata:
    name: cilium-operator-ggvk4rjwsl-jxwv6.186e12de8ffc874a
    namespace: kube-system
  reason: Unhealthy
  type: Warning
- apiVersion: v1
  count: 4
  firstTimestamp: "2026-12-18T09:22:24Z"
  involvedObject:
    kind: Pod
    name: coredns-tf7rfv6h92-8vl9g
    namespace: kube-system
  kind: Event
  lastTimestamp: "2026-12-18T09:29:24Z"
  message: '0/4 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane:
    }, 3 node(s) had untolerated taint {node.kubernetes.io/not-ready: }. preemption:
    0/4 nodes are available: 4 Preemption is not helpful for scheduling.'
  metadata:
    name: coredns-tf7rfv6h92-8vl9g.185fa46ed9436a55
    namespace: kube-system
  reason: FailedScheduling
  type: Warning
- apiVersion: v1
  count: 23
  firstTimestamp: "2026-12-18T09:25:04Z"
  involvedObject:
    kind: Pod
    name: cilium-2cgpv
    namespace: kube-system
  kind: Event
  lastTimestamp: "2026-12-18T09:29:42Z"
  message: Back-off restarting failed container cilium-agent in pod cilium-2cgpv_kube-system(d947c01e-d524-4215-9b0a-09e77ceb3832)
  metadata:
    name: cilium-2cgpv.187c845f9f79381c
    namespace: kube-system
  reason: BackOff
  type: Warning
- apiVersion: v1
  count: 23
  firstTimestamp: "2026-12-18T09:25:04Z"
  involvedObject:
    kind: Pod
    name: cilium-srht7
    namespace: kube-system
  kind: Event
  lastTimestamp: "2026-12-18T09:29:42Z"
  message: Back-off restarting failed container cilium-agent in pod cilium-srht7_kube-system(fa0f7c8b-780e-4b7d-b074-47a17cfef44a)
  metadata:
    name: cilium-srht7.18314aeb55edf89e
    namespace: kube-system
  reason: BackOff
  type: Warning
- apiVersion: v1
  count: 23
  firstTimestamp: "2026-12-18T09:25:04Z"
  involvedObject:
    kind: Pod
    name: cilium-wpqcw
    namespace: kube-system
  kind: Event
  lastTimestamp: "2026-12-18T09:29:42Z"
  message: Back-off restarting failed container cilium-agent in pod cilium-wpqcw_kube-system(92db58f9-b62d-49ac-a169-53369a7a8c46)
  metadata:
    name: cilium-wpqcw.18021d8028f35d5c
    namespace: kube-system
  reason: BackOff
  type: Warning
kind: List
metadata: {}
