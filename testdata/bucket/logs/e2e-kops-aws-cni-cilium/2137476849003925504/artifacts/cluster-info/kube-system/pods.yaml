apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-28T09:11:06Z"
    name: cilium-f7xn5
    namespace: kube-system
  spec:
    containers:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-0afd53b6a69a7b9e4
  status:
    conditions:
    - lastTransitionTime: "2026-12-28T09:12:26Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-28T09:12:26Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: "2026-12-28T09:12:46Z"
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-28T09:11:06Z"
    name: cilium-pghj2
    namespace: kube-system
  spec:
    containers:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-0f40dd9e3d40b35fe
  status:
    conditions:
    - lastTransitionTime: "2026-12-28T09:12:26Z"
      message: 'containers with unready status: [cilium-agent]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-28T09:12:26Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: quay.io/cilium/cilium:v1.18.6
      lastState:
        terminated:
          exitCode: 1
          finishedAt: "2026-12-28T09:17:56Z"
          reason: Error
          startedAt: "2026-12-28T09:17:51Z"
      name: cilium-agent
      ready: false
      restartCount: 5
      state:
        waiting:
          message: back-off 2m40s restarting failed container=cilium-agent pod=cilium-pghj2_kube-system(2dc5f67e-497b-4407-a044-35d279b90080)
          reason: CrashLoopBackOff
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-28T09:11:06Z"
    name: cilium-9qh7p
    namespace: kube-system
  spec:
    containers:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-0a392a0019bdc28e1
  status:
    conditions:
    - lastTransitionTime: "2026-12-28T09:12:26Z"
      message: 'containers with unready status: [cilium-agent]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-28T09:12:26Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: quay.io/cilium/cilium:v1.18.6
      lastState:
        terminated:
          exitCode: 1
          finishedAt: "2026-12-28T09:17:56Z"
          reason: Error
          startedAt: "2026-12-28T09:17:51Z"
      name: cilium-agent
      ready: false
      restartCount: 5
      state:
        waiting:
          message: back-off 2m40s restarting failed container=cilium-agent pod=cilium-9qh7p_kube-system(e17b54e2-da3c-4314-b83e-61ab47c8305f)
          reason: CrashLoopBackOff
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-28T09:11:06Z"
    name: coredns-whztpbs9z7-98blj
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/coredns:v1.7.2
      name: coredns
      terminationMessagePolicy: FallbackToLogsOnError
  status:
    conditions:
    - lastTransitionTime: "2026-12-28T09:12:26Z"
      message: '0/3 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane:
        }, 2 node(s) had untolerated taint {node.kubernetes.io/not-ready: }. preemption:
        0/3 nodes are available: 3 Preemption is not helpful for scheduling.'
      reason: Unschedulable
      status: "False"
      type: PodScheduled
    phase: Pending
kind: List
metadata: {}
