# Lines that look like errors and are never the cause of a failure.
# A line that is harmless only when the run recovers does not belong here.

- id: controller-runtime-no-logger
  harmless: true
  title: controller-runtime's missing-logger notice
  literal: log.SetLogger(...) was never called
  examples:
    match: ['[controller-runtime] log.SetLogger(...) was never called; logs will not be displayed.']
    miss: ['[controller-runtime] failed to start the manager']

- id: capi-log-collection
  harmless: true
  title: failed log collection
  literal:
  - Failed to get logs for
  - Failed to get infrastructure logs for
  - Error starting logs stream for pod
  - Got error while streaming logs for pod
  - periodic DumpSpecResources for namespace
  match:
    message: Failed to get (?i:logs for (machine|cluster)|infrastructure logs)|(logs stream|streaming logs) for pod|DumpSpecResources
  examples:
    match:
    - 'Failed to get logs for Machine demo-md-0-x2v9k, Cluster demo/demo: ssh: handshake failed: EOF'
    - 'Error starting logs stream for pod kube-system/coredns-5d78c9869d-7xk2p, container coredns: not found'
    miss: ['Failed to get logs for pod "probe" after it had succeeded']

- id: gcloud-no-host-aliases
  harmless: true
  title: gcloud's notice that no machine exists yet
  literal: No host aliases were added to your SSH configs
  examples:
    match: ['WARNING: No host aliases were added to your SSH configs because you do not have any running instances.']
    miss: ['ERROR: (gcloud.compute.config-ssh) Could not fetch resource']

- id: kops-metadata-address
  harmless: true
  title: a metadata look-up that has a fall-back
  literal: failed to get external ip from metadata service
  examples:
    match: ['failed to get external ip from metadata service: http://metadata.test/ip returned 404']
    miss: ['Error: external IP cannot be retrieved']

- id: kops-no-upgrade-in-progress
  harmless: true
  title: kops's version check on a new cluster
  literal: assuming no k8s upgrade in progress
  examples:
    match: ['error checking control plane running version, assuming no k8s upgrade in progress: cannot load kubecfg']
    miss: ['error listing nodes: Unauthorized']

- id: drain-ignores-daemonsets
  harmless: true
  title: a drain's notice about DaemonSet pods
  literal: ignoring DaemonSet-managed Pods
  examples:
    match: ['WARNING: ignoring DaemonSet-managed Pods: kube-system/node-problem-detector-4mzq8']
    miss: ['error: cannot delete DaemonSet-managed Pods (use --ignore-daemonsets to ignore)']

- id: go-module-named-error
  harmless: true
  title: Go module downloads
  literal: 'go: downloading '
  match:
    message: 'go: downloading \S+ v\S+\s*$'
  examples:
    match: ['go: downloading github.com/pkg/errors v0.9.1']
    miss: ['go: downloading example.com/mod v1.2.0: unexpected EOF']

- id: vanished-process-stack
  harmless: true
  title: a clean-up script reading a process that had ended
  literal: '/stack: No such file or directory'
  match:
    message: /proc/\d+/stack
  examples:
    match: ['cat: /proc/4182/stack: No such file or directory']
    miss: ['bash: ./hack/stack: No such file or directory']

- id: client-hung-up-in-handshake
  harmless: true
  title: probes that hang up during a TLS handshake
  literal: 'http: TLS handshake error from'
  match:
    message: 'from \S+: EOF'
  examples:
    match: ['http: TLS handshake error from 10.244.0.1:40112: EOF']
    miss: ['http: TLS handshake error from 10.244.0.1:40112: remote error: tls: bad certificate']
