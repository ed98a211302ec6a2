apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2021-05-18T11:50:10Z"
    name: coredns-k5m2bdjvpz-wf495
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/coredns:v1.7.2
      name: coredns
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: ip-172-20-44-218.eu-west-2.compute.internal
  status:
    conditions:
    - lastTransitionTime: "2021-05-18T11:51:30Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2021-05-18T11:51:30Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.example.com/coredns:v1.7.2
      name: coredns
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: "2021-05-18T11:51:50Z"
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2021-05-18T11:50:10Z"
    name: cluster-autoscaler-2x2pcxxl7r-66bbj
    namespace: kube-system
  spec:
    containers:
    - image: registry.example.com/cluster-autoscaler:v1.18.2
      name: cluster-autoscaler
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: ip-172-20-44-218.eu-west-2.compute.internal
  status:
    conditions:
    - lastTransitionTime: "2021-05-18T11:51:30Z"
      message: 'containers with unready status: [cluster-autoscaler]'
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastTransitionTime: "2021-05-18T11:51:30Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.example.com/cluster-autoscaler:v1.18.2
      lastState:
        terminated:
          exitCode: 137
          finishedAt: "2021-05-18T11:57:00Z"
          reason: OOMKilled
          startedAt: "2021-05-18T11:56:55Z"
      name: cluster-autoscaler
      ready: false
      restartCount: 6
      state:
        waiting:
          message: back-off 2m40s restarting failed container=cluster-autoscaler pod=cluster-autoscaler-2x2pcxxl7r-66bbj_kube-system(122032c1-af30-425c-bdf8-507df9957b46)
          reason: CrashLoopBackOff
    phase: Running
kind: List
metadata: {}
