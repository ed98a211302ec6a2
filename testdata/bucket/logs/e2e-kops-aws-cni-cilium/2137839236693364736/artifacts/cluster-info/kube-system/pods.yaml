apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-29T09:11:07Z"
    name: cilium-6d9cw
    namespace: kube-system
  spec:
    containers:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-0bfd6cd3ec9f1358f
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T09:12:27Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-29T09:12:27Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: "2026-12-29T09:12:47Z"
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-29T09:11:07Z"
    name: cilium-pbljd
    namespace: kube-system
  spec:
    containers:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-0722c33ede8795e8f
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T09:12:27Z"
      message: 'containers with unready status: [cilium-agent]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-29T09:12:27Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: quay.io/cilium/cilium:v1.18.6
      lastState:
        terminated:
          exitCode: 1
          finishedAt: "2026-12-29T09:17:57Z"
          reason: Error
          startedAt: "2026-12-29T09:17:52Z"
      name: cilium-agent
      ready: false
      restartCount: 5
      state:
        waiting:
          message: back-off 2m40s restarting failed container=cilium-agent pod=cilium-pbljd_kube-system(75adc62e-293a-4d13-b763-7142e4260094)
          reason: CrashLoopBackOff
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-29T09:11:07Z"
    name: cilium-7cnzp
    namespace: kube-system
  spec:
    containers:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-0392d8fea75359de1
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T09:12:27Z"
      message: 'containers with unready status: [cilium-agent]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-29T09:12:27Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: quay.io/cilium/cilium:v1.18.6
      lastState:
        terminated:
          exitCode: 1
          finishedAt: "2026-12-29T09:17:57Z"
          reason: Error
          startedAt: "2026-12-29T09:17:52Z"
      name: cilium-agent
      ready: false
      restartCount: 5
      state:
        waiting:
          message: back-off 2m40s restarting failed container=cilium-agent pod=cilium-7cnzp_kube-system(82bdc792-858f-464c-8ee9-72a3b938a07b)
          reason: CrashLoopBackOff
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-29T09:11:07Z"
    name: cilium-qhfn5
    namespace: kube-system
  spec:
    containers:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-05837eebbc1b884c6
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T09:12:27Z"
      message: 'containers with unready status: [cilium-agent]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-29T09:12:27Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: quay.io/cilium/cilium:v1.18.6
      lastState:
        terminated:
          exitCode: 1
          finishedAt: "2026-12-29T09:17:57Z"
          reason: Error
          startedAt: "2026-12-29T09:17:52Z"
      name: cilium-agent
      ready: false
      restartCount: 5
      state:
        waiting:
          message: back-off 2m40s restarting failed container=cilium-agent pod=cilium-qhfn5_kube-system(295237fe-f7aa-4999-bbb5-e461c05cce33)
          reason: CrashLoopBackOff
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-29T09:11:07Z"
    name: coredns-4zgxln79wq-9cvs2
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/coredns:v1.7.2
      name: coredns
      terminationMessagePolicy: FallbackToLogsOnError
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T09:12:27Z"
      message: '0/4 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane:
        }, 3 node(s) had untolerated taint {node.kubernetes.io/not-ready: }. preemption:
        0/4 nodes are available: 4 Preemption is not helpful for scheduling.'
      reason: Unschedulable
      status: "False"
      type: PodScheduled
    phase: Pending
kind: List
metadata: {}
