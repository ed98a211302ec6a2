apiVersion: v1
items:
- apiVersion: v1
  count: 11
  firstTimestamp: "2026-10-08T04:53:18Z"
  involvedObject:
    kind: Pod
    name: aws-load-balancer-controller-fhjnnp7t77-9t5bb
    namespace: kube-system
  kind: Event
  lastTimestamp: "2026-10-08T05:00:18Z"
  message: 'MountVolume.SetUp failed for volume "cert" : secret "aws-load-balancer-webhook-tls"
    not found'
  metadata:
    name: aws-load-balancer-controller-fhjnnp7t77-9t5bb.1855d038fa3d7b53
    namespace: kube-system
  reason: FailedMount
  type: Warning
kind: List
metadata: {}
