apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: i-0331baba10309c5d6
  status:
    conditions:
    - lastTransitionTime: "2026-10-22T15:12:10Z"
      message: kubelet has sufficient memory available
      reason: KubeletHasSufficientMemory
      status: "False"
      type: MemoryPressure
    - lastTransitionTime: "2026-10-22T15:12:10Z"
      message: 'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady
        message:Network plugin returns error: cni plugin not initialized'
      reason: KubeletNotReady
      status: "False"
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    name: i-03c63591f3952f347
  status:
    conditions:
    - lastTransitionTime: "2026-10-22T15:12:10Z"
      message: kubelet has sufficient memory available
      reason: KubeletHasSufficientMemory
      status: "False"
      type: MemoryPressure
    - lastTransitionTime: "2026-10-22T15:12:10Z"
      message: 'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady
        message:Network plugin returns error: cni plugin not initialized'
      reason: KubeletNotReady
      status: "False"
      type: Ready
kind: List
metadata: {}
