apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-29T19:43:23Z"
    name: coredns-5gpxl5d7hc-8hccz
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/coredns:v1.7.2
      name: coredns
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-07a79b6f92cf6e027
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T19:44:43Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-29T19:44:43Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.example.com/coredns:v1.7.2
      name: coredns
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: "2026-12-29T19:45:03Z"
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-29T19:43:23Z"
    name: ebs-csi-controller-jpxssc9jj7-6lhnd
    namespace: kube-system
  spec:
    containers:
    - image: public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9
      name: ebs-plugin
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-0d7bb64150318177f
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T19:44:43Z"
      message: 'containers with unready status: [ebs-plugin]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-29T19:44:43Z"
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
