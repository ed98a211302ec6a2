apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: i-068da0d2f38485a04
  status:
    conditions:
    - lastTransitionTime: "2026-09-08T11:16:12Z"
      message: kubelet has sufficient memory available
      reason: KubeletHasSufficientMemory
      status: "False"
      type: MemoryPressure
    - lastTransitionTime: "2026-09-08T11:16:12Z"
      message: kubelet is posting ready status
      reason: KubeletReady
      status: "True"
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    name: i-0bee690dc5e1d1ad5
  status:
    conditions:
    - lastTransitionTime: "2026-09-08T11:16:12Z"
      message: kubelet has sufficient memory available
      reason: KubeletHasSufficientMemory
      status: "False"
      type: MemoryPressure
    - lastTransitionTime: "2026-09-08T11:16:12Z"
      message: kubelet is posting ready status
      reason: KubeletReady
      status: "True"
      type: Ready
kind: List
metadata: {}
