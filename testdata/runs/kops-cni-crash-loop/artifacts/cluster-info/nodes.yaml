apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: i-0d94ec398721340a8
  status:
    conditions:
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      message: kubelet has sufficient memory available
      reason: KubeletHasSufficientMemory
      status: "False"
      type: MemoryPressure
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      message: kubelet is posting ready status
      reason: KubeletReady
      status: "True"
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    name: i-015e7ca69ee2470e5
  status:
    conditions:
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      message: kubelet has sufficient memory available
      reason: KubeletHasSufficientMemory
      status: "False"
      type: MemoryPressure
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      message: 'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady
        message:Network plugin returns error: cni plugin not initialized'
      reason: KubeletNotReady
      status: "False"
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    name: i-061f7a0ceb49da76b
  status:
    conditions:
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      message: kubelet has sufficient memory available
      reason: KubeletHasSufficientMemory
      status: "False"
      type: MemoryPressure
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      message: 'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady
        message:Network plugin returns error: cni plugin not initialized'
      reason: KubeletNotReady
      status: "False"
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    name: i-0a29ad59ebfb6a827
  status:
    conditions:
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      message: kubelet has sufficient memory available
      reason: KubeletHasSufficientMemory
      status: "False"
      type: MemoryPressure
    - lastTransitionTime: "2026-12-18T09:23:14Z"
      message: 'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady
        message:Network plugin returns error: cni plugin not initialized'
      reason: KubeletNotReady
      status: "False"
      type: Ready
kind: List
metadata: {}
