# What can go wrong in any cluster.

- id: registry-rate-limit
  title: The registry is limiting pulls
  advice: Pull from a mirror, or with credentials.
  literal: [toomanyrequests, pull rate limit, 429 Too Many Requests]
  match: {category: ^image-pull$}
  examples:
    match: [{category: image-pull, message: 'toomanyrequests: You have reached your pull rate limit'}]
    miss: [{category: download, message: 429 Too Many Requests}]

- id: image-not-found
  title: The container image does not exist
  advice: Check the tag and the architecture, and that the job which publishes the image has finished.
  literal: [not found, manifest unknown, no match for platform]
  match: {category: ^image-pull$}
  examples:
    match: [{category: image-pull, message: 'failed to resolve reference "example.test/app:v1": not found'}]
    miss: [{category: image-pull, message: 'failed to resolve reference "example.test/app:v1": i/o timeout'}]

- id: unknown-flag
  title: A program was given a flag that it does not have
  advice: The flag is usually newer than the binary, or was removed from it. Check the two versions against each other.
  literal: [unknown flag, flag provided but not defined]
  match: {category: ^(configuration|control-plane|node-join|workload)$}
  examples:
    match: [{category: configuration, message: 'failed to parse kubelet flag: unknown flag: --old-option'}]
    miss: [{category: test-failure, message: expected an unknown flag error}]

- id: webhook-denied
  title: An admission webhook rejected the object
  advice: The webhook works. Its message says which field to change in the template or manifest.
  literal: denied the request
  match: {message: admission webhook, category: ^(configuration|webhook)$}
  examples:
    match: [{category: configuration, message: 'admission webhook "validation.example.test" denied the request: spec.version is invalid'}]
    miss: [{category: webhook, message: 'failed calling webhook "validation.example.test": EOF'}]

- id: webhook-certificate
  title: A webhook's certificate could not be verified
  advice: Check that its serving certificate was issued, and that the CA bundle was injected into the webhook's configuration.
  literal: 'x509: '
  match: {category: ^webhook$}
  examples:
    match: [{category: webhook, message: 'failed calling webhook "a.example.test": x509: certificate signed by unknown authority'}]
    miss: [{category: download, message: 'x509: certificate has expired'}]

- id: webhook-unreachable
  title: The API server could not reach a webhook
  advice: >-
    Check that the webhook's pod is ready and its Service has endpoints.
    A webhook that fails closed can also block the very pods that it needs in order to start.
  literal: [failed calling webhook, conversion webhook for]
  match: {message: refused|no endpoints|timeout|deadline|EOF|no route|not found}
  examples:
    match: ['failed calling webhook "a.example.test": no endpoints available for service "a"']
    miss: ['conversion webhook for Widget failed: field is immutable']

- id: pod-unschedulable
  title: No node can take the pod
  advice: The scheduler's message counts the nodes that each requirement ruled out. Compare the pod's requests, tolerations and affinity with them.
  literal: [nodes are available, Unschedulable, FailedScheduling, no nodes available to schedule]
  match: {category: ^scheduling$}
  examples:
    match: [{category: scheduling, message: '0/3 nodes are available: 3 Insufficient cpu.'}]
    miss: [{category: ci-infrastructure, message: '0/80 nodes are available: 80 Insufficient cpu.'}]

- id: cni-not-ready
  title: The network plugin never started on the node
  advice: Every node says this until its CNI pod has run. Read that pod's status and log, init containers included.
  literal: [cni plugin not initialized, NetworkPluginNotReady, cni config uninitialized]
  examples:
    match: ['NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized']
    miss: ['NetworkReady=true']

- id: container-crash-loop
  title: A container keeps crashing
  advice: The reason is at the end of the log of its previous run, not of the current one.
  literal: [CrashLoopBackOff, restarting failed container]
  examples:
    match: [{reason: CrashLoopBackOff}]
    miss: [{test: reports CrashLoopBackOff, message: Timed out after 30s.}]
