apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: control-plane-europe-west4-a-g59d
  status:
    conditions:
    - lastTransitionTime: "2026-10-21T00:34:40Z"
      message: kubelet has sufficient memory available
      reason: KubeletHasSufficientMemory
      status: "False"
      type: MemoryPressure
    - lastTransitionTime: "2026-10-21T00:34:40Z"
      message: kubelet is posting ready status
      reason: KubeletReady
      status: "True"
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    name: nodes-europe-west4-a-chr8
  status:
    conditions:
    - lastTransitionTime: "2026-10-21T00:34:40Z"
      message: RouteController failed to create a route
      reason: NoRouteCreated
      status: "True"
      type: NetworkUnavailable
    - lastTransitionTime: "2026-10-21T00:34:40Z"
      message: kubelet has sufficient memory available
      reason: KubeletHasSufficientMemory
      status: "False"
      type: MemoryPressure
    - lastTransitionTime: "2026-10-21T00:34:40Z"
      message: kubelet is posting ready status
      reason: KubeletReady
      status: "True"
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    name: nodes-europe-west4-a-2b5x
  status:
    conditions:
    - lastTransitionTime: "2026-10-21T00:34:40Z"
      message: RouteController failed to create a route
      reason: NoRouteCreated
      status: "True"
      type: NetworkUnavailable
    - lastTransitionTime: "2026-10-21T00:34:40Z"
      message: kubelet has sufficient memory available
      reason: KubeletHasSufficientMemory
      status: "False"
      type: MemoryPressure
    - lastTransitionTime: "2026-10-21T00:34:40Z"
      message: kubelet is posting ready status
      reason: KubeletReady
      status: "True"
      type: Ready
kind: List
metadata: {}
