apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-10-22T15:10:50Z"
    name: cilium-k5qmd
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/mount-cgroup:v1.12.2
      name: cilium
    initContainers:
    - image: registry.example.com/mount-cgroup:v1.12.2
      name: mount-cgroup
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-0331baba10309c5d6
  status:
    conditions:
    - lastTransitionTime: "2026-10-22T15:12:10Z"
      message: 'containers with unready status: [cilium]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-10-22T15:12:10Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - name: cilium
      ready: false
      restartCount: 0
      state:
        waiting:
          reason: PodInitializing
    initContainerStatuses:
    - image: registry.example.com/mount-cgroup:v1.12.2
      lastState:
        terminated:
          exitCode: 1
          finishedAt: "2026-10-22T15:17:40Z"
          reason: Error
          startedAt: "2026-10-22T15:17:35Z"
      name: mount-cgroup
      ready: false
      restartCount: 6
      state:
        waiting:
          message: back-off 2m40s restarting failed container=mount-cgroup pod=cilium-k5qmd_kube-system(ede30c9f-ede5-41c1-961a-ca45842ea6ef)
          reason: CrashLoopBackOff
    phase: Pending
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-10-22T15:10:50Z"
    name: cilium-q9qkn
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/mount-cgroup:v1.12.2
      name: cilium
    initContainers:
    - image: registry.example.com/mount-cgroup:v1.12.2
      name: mount-cgroup
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-03c63591f3952f347
  status:
    conditions:
    - lastTransitionTime: "2026-10-22T15:12:10Z"
      message: 'containers with unready status: [cilium]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-10-22T15:12:10Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - name: cilium
      ready: false
      restartCount: 0
      state:
        waiting:
          reason: PodInitializing
    initContainerStatuses:
    - image: registry.example.com/mount-cgroup:v1.12.2
      lastState:
        terminated:
          exitCode: 1
          finishedAt: "2026-10-22T15:17:40Z"
          reason: Error
          startedAt: "2026-10-22T15:17:35Z"
      name: mount-cgroup
      ready: false
      restartCount: 6
      state:
        waiting:
          message: back-off 2m40s restarting failed container=mount-cgroup pod=cilium-q9qkn_kube-system(1e397656-56fa-4df4-896d-017171676821)
          reason: CrashLoopBackOff
    phase: Pending
kind: List
metadata: {}
