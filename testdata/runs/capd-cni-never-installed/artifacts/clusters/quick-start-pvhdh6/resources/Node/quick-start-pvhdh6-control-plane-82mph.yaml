apiVersion: v1
kind: Node
metadata:
  name: quick-start-pvhdh6-control-plane-82mph
status:
  conditions:
  - lastTransitionTime: "2026-09-01T11:39:35Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastTransitionTime: "2026-09-01T11:39:35Z"
    message: 'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady
      message:Network plugin returns error: cni plugin not initialized'
    reason: KubeletNotReady
    status: "False"
    type: Ready
