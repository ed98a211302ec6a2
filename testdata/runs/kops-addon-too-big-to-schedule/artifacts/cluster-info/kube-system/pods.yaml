apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-09-08T11:14:52Z"
    name: cilium-m92vl
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/cilium-agent:v1.12.2
      name: cilium-agent
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-0bee690dc5e1d1ad5
  status:
    conditions:
    - lastTransitionTime: "2026-09-08T11:16:12Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-09-08T11:16:12Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.example.com/cilium-agent:v1.12.2
      lastState:
        terminated:
          exitCode: 1
          finishedAt: "2026-09-08T11:16:12Z"
          reason: Error
          startedAt: "2026-09-08T11:15:52Z"
      name: cilium-agent
      ready: true
      restartCount: 2
      state:
        running:
          startedAt: "2026-09-08T11:16:32Z"
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-09-08T11:14:52Z"
    name: metrics-server-xqlfwrjzjn-rd2zb
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/metrics-server:v1.14.2
      name: metrics-server
      terminationMessagePolicy: FallbackToLogsOnError
  status:
    conditions:
    - lastTransitionTime: "2026-09-08T11:16:12Z"
      message: '0/2 nodes are available: 1 Insufficient memory, 1 node(s) had untolerated
        taint {node-role.kubernetes.io/control-plane: }. preemption: 0/2 nodes are
        available: 1 No preemption victims found for incoming pod, 1 Preemption is
        not helpful for scheduling.'
      reason: Unschedulable
      status: "False"
      type: PodScheduled
    phase: Pending
kind: List
metadata: {}
