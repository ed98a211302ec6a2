apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-30T07:30:12Z"
    name: coredns-tkf54szg64-zs4dp
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/coredns:v1.7.2
      name: coredns
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-06869190073aed0fc
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T07:31:32Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-30T07:31:32Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.example.com/coredns:v1.7.2
      name: coredns
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: "2026-12-30T07:31:52Z"
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-30T07:30:12Z"
    name: ebs-csi-controller-h8k85dt966-v68rt
    namespace: kube-system
  spec:
    containers:
    - image: public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9
      name: ebs-plugin
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-011e7c390acf72528
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T07:31:32Z"
      message: 'containers with unready status: [ebs-plugin]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-30T07:31:32Z"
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
