apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-10-08T04:52:48Z"
    name: aws-load-balancer-controller-fhjnnp7t77-9t5bb
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/controller:v1.10.2
      name: controller
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: i-035b00c39bc28ad28
  status:
    conditions:
    - lastTransitionTime: "2026-10-08T04:54:08Z"
      message: 'containers with unready status: [controller]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-10-08T04:54:08Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.example.com/controller:v1.10.2
      name: controller
      ready: false
      restartCount: 0
      state:
        waiting:
          reason: ContainerCreating
    phase: Pending
kind: List
metadata: {}
