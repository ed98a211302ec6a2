apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-30T09:10:35Z"
    name: cilium-bvsdl
    namespace: kube-system
  spec:
    containers:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-0afc43542e730e6ad
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T09:11:55Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-30T09:11:55Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: "2026-12-30T09:12:15Z"
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-30T09:10:35Z"
    name: cilium-tsbjx
    namespace: kube-system
  spec:
    containers:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-08360dbab6b940f02
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T09:11:55Z"
      message: 'containers with unready status: [cilium-agent]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-30T09:11:55Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: quay.io/cilium/cilium:v1.18.6
      lastState:
        terminated:
          exitCode: 1
          finishedAt: "2026-12-30T09:17:25Z"
          reason: Error
          startedAt: "2026-12-30T09:17:20Z"
      name: cilium-agent
      ready: false
      restartCount: 5
      state:
        waiting:
          message: back-off 2m40s restarting failed container=cilium-agent pod=cilium-tsbjx_kube-system(ea2d2c4e-52ba-44b1-bce9-42f937917b0b)
          reason: CrashLoopBackOff
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-30T09:10:35Z"
    name: cilium-bcmbn
    namespace: kube-system
  spec:
    containers:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-06e37a033b98cbf05
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T09:11:55Z"
      message: 'containers with unready status: [cilium-agent]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-30T09:11:55Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: quay.io/cilium/cilium:v1.18.6
      lastState:
        terminated:
          exitCode: 1
          finishedAt: "2026-12-30T09:17:25Z"
          reason: Error
          startedAt: "2026-12-30T09:17:20Z"
      name: cilium-agent
      ready: false
      restartCount: 5
      state:
        waiting:
          message: back-off 2m40s restarting failed container=cilium-agent pod=cilium-bcmbn_kube-system(5cd17161-a861-48c0-9f00-05f10196e37d)
          reason: CrashLoopBackOff
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-30T09:10:35Z"
    name: coredns-vr2lcjv8ll-xqh2f
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/coredns:v1.7.2
      name: coredns
      terminationMessagePolicy: FallbackToLogsOnError
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T09:11:55Z"
      message: '0/3 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane:
        }, 2 node(s) had untolerated taint {node.kubernetes.io/not-ready: }. preemption:
        0/3 nodes are available: 3 Preemption is not helpful for scheduling.'
      reason: Unschedulable
      status: "False"
      type: PodScheduled
    phase: Pending
kind: List
metadata: {}
