apiVersion: v1
items:
- apiVersion: v1
  count: 2
  firstTimestamp: "2026-09-21T11:05:10Z"
  involvedObject:
    kind: Pod
    name: coredns-t4vdqgqbmf-bkcms
    namespace: kube-system
  kind: Event
  lastTimestamp: "2026-09-21T11:06:20Z"
  message: '0/1 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane:
    }.'
  metadata:
    name: coredns-t4vdqgqbmf-bkcms.18b720bdba8b77c7
    namespace: kube-system
  reason: FailedScheduling
  type: Warning
- apiVersion: v1
  count: 1
  firstTimestamp: "2026-09-21T11:06:50Z"
  involvedObject:
    kind: Pod
    name: coredns-t4vdqgqbmf-bkcms
    namespace: kube-system
  kind: Event
  lastTimestamp: "2026-09-21T11:06:50Z"
  message: 'Failed to create pod sandbox: plugin type="flannel" failed (add): failed
    to load flannel ''subnet.env'' file: open /run/flannel/subnet.env: no such file
    or directory'
  metadata:
    name: coredns-t4vdqgqbmf-bkcms.18477a4560bdd593
    namespace: kube-system
  reason: FailedCreatePodSandBox
  type: Warning
- apiVersion: v1
  count: 4
  firstTimestamp: "2026-09-21T11:07:10Z"
  involvedObject:
    kind: Pod
    name: coredns-t4vdqgqbmf-bkcms
    namespace: kube-system
  kind: Event
  lastTimestamp: "2026-09-21T11:10:10Z"
  message: 'Failed to pull image "docker.io/coredns/coredns:1.13.1": failed to pull
    and unpack image "docker.io/coredns/coredns:1.13.1": failed to copy: httpReadSeeker:
    failed open: unexpected status code: 429 Too Many Requests - Server message: toomanyrequests:
    You have reached your unauthenticated pull rate limit.'
  metadata:
    name: coredns-t4vdqgqbmf-bkcms.18b7ccea3b88d0ed
    namespace: kube-system
  reason: Failed
  type: Warning
kind: List
metadata: {}
