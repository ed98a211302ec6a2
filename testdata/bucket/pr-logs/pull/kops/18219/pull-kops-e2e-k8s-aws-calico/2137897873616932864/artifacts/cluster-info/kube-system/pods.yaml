apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-29T13:04:54Z"
    name: coredns-h8qrpwvx7m-mcsb8
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/coredns:v1.7.2
      name: coredns
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-090ca9b2a99b41c0a
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T13:06:14Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-29T13:06:14Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.example.com/coredns:v1.7.2
      name: coredns
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: "2026-12-29T13:06:34Z"
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-29T13:04:54Z"
    name: ebs-csi-controller-h6vr6vdrg4-lqc5m
    namespace: kube-system
  spec:
    containers:
    - image: public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9
      name: ebs-plugin
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-0fd84637e076480e2
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T13:06:14Z"
      message: 'containers with unready status: [ebs-plugin]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-29T13:06:14Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9
      name: ebs-plugin
      ready: false
      restartCount: 0
      state:
        waiting:
          message: Back-off pulling image "public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9"
          reason: ImagePullBackOff
    phase: Pending
kind: List
metadata: {}
