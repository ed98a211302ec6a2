apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-18T09:21:54Z"
    name: cilium-dh66d
    namespace: kube-system
  spec:
    containers:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-0d94ec398721340a8
  status:
    conditions:
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: "2026-12-18T09:23:34Z"
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-18T09:21:54Z"
    name: cilium-2cgpv
    namespace: kube-system
  spec:
    containers:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-015e7ca69ee2470e5
  status:
    conditions:
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      message: 'containers with unready status: [cilium-agent]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: quay.io/cilium/cilium:v1.18.6
      lastState:
        terminated:
          exitCode: 1
          finishedAt: "2026-12-18T09:28:44Z"
          reason: Error
          startedAt: "2026-12-18T09:28:39Z"
      name: cilium-agent
      ready: false
      restartCount: 5
      state:
        waiting:
          message: back-off 2m40s restarting failed container=cilium-agent pod=cilium-2cgpv_kube-system(6a3fcb01-8a5e-4fd6-9fae-9912c6c9d58f)
          reason: CrashLoopBackOff
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-18T09:21:54Z"
    name: cilium-srht7
    namespace: kube-system
  spec:
    containers:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-061f7a0ceb49da76b
  status:
    conditions:
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      message: 'containers with unready status: [cilium-agent]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: quay.io/cilium/cilium:v1.18.6
      lastState:
        terminated:
          exitCode: 1
          finishedAt: "2026-12-18T09:28:44Z"
          reason: Error
          startedAt: "2026-12-18T09:28:39Z"
      name: cilium-agent
      ready: false
      restartCount: 5
      state:
        waiting:
          message: back-off 2m40s restarting failed container=cilium-agent pod=cilium-srht7_kube-system(9648142b-eefb-40e1-9e90-c7b3b3a2169c)
          reason: CrashLoopBackOff
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-18T09:21:54Z"
    name: cilium-wpqcw
    namespace: kube-system
  spec:
    containers:
    - image: quay.io/cilium/cilium:v1.18.6
      name: cilium-agent
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-0a29ad59ebfb6a827
  status:
    conditions:
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      message: 'containers with unready status: [cilium-agent]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: quay.io/cilium/cilium:v1.18.6
      lastState:
        terminated:
          exitCode: 1
          finishedAt: "2026-12-18T09:28:44Z"
          reason: Error
          startedAt: "2026-12-18T09:28:39Z"
      name: cilium-agent
      ready: false
      restartCount: 5
      state:
        waiting:
          message: back-off 2m40s restarting failed container=cilium-agent pod=cilium-wpqcw_kube-system(3131ab7a-2c9d-4d41-8c71-cf7031c805e6)
          reason: CrashLoopBackOff
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-18T09:21:54Z"
    name: coredns-tf7rfv6h92-8vl9g
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/coredns:v1.7.2
      name: coredns
      terminationMessagePolicy: FallbackToLogsOnError
  status:
    conditions:
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      message: '0/4 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane:
        }, 3 node(s) had untolerated taint {node.kubernetes.io/not-ready: }. preemption:
        0/4 nodes are available: 4 Preemption is not helpful for scheduling.'
      reason: Unschedulable
      status: "False"
      type: PodScheduled
    phase: Pending
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-18T09:21:54Z"
    name: cilium-operator-ggvk4rjwsl-jxwv6
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/cilium-operator:v1.15.2
      name: cilium-operator
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-0d94ec398721340a8
  status:
    conditions:
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.example.com/cilium-operator:v1.15.2
      lastState:
        terminated:
          exitCode: 1
          finishedAt: "2026-12-18T09:23:14Z"
          reason: Error
          startedAt: "2026-12-18T09:22:54Z"
      name: cilium-operator
      ready: true
      restartCount: 1
      state:
        running:
          startedAt: "2026-12-18T09:23:34Z"
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-18T09:21:54Z"
    name: coredns-autoscaler-njt7wjllcd-pqrfw
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/autoscaler:v1.10.2
      name: autoscaler
      terminationMessagePolicy: FallbackToLogsOnError
  status:
    conditions:
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      message: '0/4 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane:
        }, 3 node(s) had untolerated taint {node.kubernetes.io/not-ready: }. preemption:
        0/4 nodes are available: 4 Preemption is not helpful for scheduling.'
      reason: Unschedulable
      status: "False"
      type: PodScheduled
    phase: Pending
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-18T09:21:54Z"
    name: ebs-csi-controller-n2pmp42gll-4w4ss
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/ebs-plugin:v1.10.2
      name: ebs-plugin
      terminationMessagePolicy: FallbackToLogsOnError
  status:
    conditions:
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      message: '0/4 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane:
        }, 3 node(s) had untolerated taint {node.kubernetes.io/not-ready: }. preemption:
        0/4 nodes are available: 4 Preemption is not helpful for scheduling.'
      reason: Unschedulable
      status: "False"
      type: PodScheduled
    phase: Pending
kind: List
metadata: {}
