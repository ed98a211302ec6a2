apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-09-01T11:38:15Z"
  name: kindnet-mlr54
  namespace: kube-system
spec:
  containers:
  - image: registry.example.com/kindnet-cni:v1.11.2
    name: kindnet-cni
    terminationMessagePolicy: FallbackToLogsOnError
  nodeName: quick-start-pvhdh6-control-plane-82mph
status:
  conditions:
  - lastTransitionTime: "2026-09-01T11:39:35Z"
    message: 'containers with unready status: [kindnet-cni]'
    reason: ContainersNotReady
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-09-01T11:39:35Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - image: registry.example.com/kindnet-cni:v1.11.2
    lastState:
      terminated:
        exitCode: 2
        finishedAt: "2026-09-01T11:45:05Z"
        reason: Error
        startedAt: "2026-09-01T11:45:00Z"
    name: kindnet-cni
    ready: false
    restartCount: 6
    state:
      waiting:
        message: back-off 2m40s restarting failed container=kindnet-cni pod=kindnet-mlr54_kube-system(c00401ff-827d-4c6e-a301-70b25838f049)
        reason: CrashLoopBackOff
  phase: Running
