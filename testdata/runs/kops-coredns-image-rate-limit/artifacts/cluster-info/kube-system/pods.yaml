apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-09-21T11:02:40Z"
    name: coredns-autoscaler-ck5v9xlwpq-zdpdr
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/autoscaler:v1.10.2
      name: autoscaler
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-0658a950567e74989
  status:
    conditions:
    - lastTransitionTime: "2026-09-21T11:04:00Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-09-21T11:04:00Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.example.com/autoscaler:v1.10.2
      name: autoscaler
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: "2026-09-21T11:04:20Z"
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-09-21T11:02:40Z"
    name: coredns-t4vdqgqbmf-bkcms
    namespace: kube-system
  spec:
    containers:
    - image: docker.io/coredns/coredns:1.13.1
      name: coredns
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-06d35895fab31e365
  status:
    conditions:
    - lastTransitionTime: "2026-09-21T11:04:00Z"
      message: 'containers with unready status: [coredns]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-09-21T11:04:00Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: docker.io/coredns/coredns:1.13.1
      name: coredns
      ready: false
      restartCount: 0
      state:
        waiting:
          message: Back-off pulling image "docker.io/coredns/coredns:1.13.1"
          reason: ImagePullBackOff
    phase: Pending
kind: List
metadata: {}
