# The waits of kops and Cluster API. These are symptoms, so they match only
# when the artifacts showed nothing deeper, and their advice is where to look.

- id: kops-dns-placeholder
  title: The API's DNS record still holds kops's placeholder
  advice: >-
    Any fault on the control plane before the DNS controller runs looks like this.
    Read the control-plane machine's kops-configuration.log, kubelet.log, etcd.log and kube-apiserver.log, in that order.
  literal: [has not updated the Kubernetes cluster's API DNS entry, '203.0.113.123:443']
  examples:
    match: ["The dns-controller Kubernetes deployment has not updated the Kubernetes cluster's API DNS entry to the correct IP address."]
    miss: ['dial tcp 203.0.113.12:443: i/o timeout']

- id: kops-api-unreachable
  title: kops could not reach the Kubernetes API
  advice: >-
    If toolbox-dump.yaml lists no control-plane instance, the cloud launched none; on AWS a quota or a stock-out prints no error.
    Otherwise read that machine's kops-configuration.log, kubelet.log, etcd.log and kube-apiserver.log.
  literal: error listing nodes
  match: {category: ^api-server$}
  examples:
    match: [{category: api-server, message: 'error listing nodes: Get "https://api.example.test/api/v1/nodes": i/o timeout'}]
    miss: [{category: permissions, message: 'error listing nodes: Unauthorized'}]

- id: kops-unauthorized
  title: The API rejected kops's kubeconfig
  advice: Check that the kubeconfig was exported with --admin, and that its certificate has not expired or been rotated away.
  literal: 'error listing nodes: Unauthorized'
  examples:
    match: ['unexpected error during validation: error listing nodes: Unauthorized']
    miss: ['error listing nodes: EOF']

- id: kops-machine-not-joined
  title: A machine never joined the cluster
  advice: Read its kops-configuration.log, then its kubelet.log. A worker gets its configuration from kops-controller, whose log shows refused requests.
  literal: has not yet joined cluster
  examples:
    match: ['machine "i-0123456789abcdef0" has not yet joined cluster']
    miss: ['node "i-0123456789abcdef0" of role "node" is not ready']

- id: kops-too-few-instances
  title: The cloud did not launch an instance group's machines
  advice: kops does not see why. Look at the group's scaling activity in the cloud for a quota, a stock-out or a bad image.
  literal: did not have enough nodes
  examples:
    match: ['InstanceGroup "nodes-a" did not have enough nodes 0 vs 2']
    miss: ['InstanceGroup "nodes-a" is missing from the cloud provider']

- id: drain-blocked-by-budget
  title: A disruption budget blocks the drain
  advice: The pod's other replicas must be ready on other nodes first. Find out why they are not.
  literal: would violate the pod's disruption budget
  examples:
    match: ["Cannot evict pod as it would violate the pod's disruption budget."]
    miss: ['evicting pod kube-system/coredns-5d78c9869d-7xk2p']

- id: clusterctl-variable-unset
  title: The template uses a variable that is not set
  advice: Set it in the e2e configuration's variables or in the job's environment, or give it a default in the template.
  literal: value for variables [
  examples:
    match: ['value for variables [CLUSTER_FLAVOR] is not set']
    miss: ['variable "imageRepository" is not defined in the ClusterClass']

- id: clusterctl-provider-not-ready
  title: A provider's controller never became ready
  advice: >-
    Look at that Deployment's pod in the management cluster.
    A connection error at the end of the message, after 0 attempts, is the same deadline and not a fault of the API server.
  literal: '" is not ready after'
  match: {message: 'deployment "[^"]+" is not ready after'}
  examples:
    match: ['deployment "infra-controller-manager" is not ready after 5m0s: context deadline exceeded']
    miss: ['node "worker" is not ready after the restart']

- id: clusterctl-move-too-early
  title: clusterctl move found the cluster still provisioning
  advice: Every Machine needs a Node before a move. Find out why this one has none, or wait for it first.
  literal: cannot start the move operation while
  examples:
    match: ['cannot start the move operation while Machine demo/demo-md-0 is still provisioning the node']
    miss: ['Performing move...']

- id: capi-cluster-not-provisioned
  title: The cluster's infrastructure was never ready
  advice: Read the conditions of the infrastructure cluster, such as the AWSCluster, and the provider's manager.log.
  literal: Timed out waiting for Cluster
  match: {message: to provision}
  examples:
    match: ['Timed out waiting for Cluster demo/demo to provision']
    miss: ['Timed out waiting for ClusterResourceSet demo/cni']

- id: capi-no-control-plane-node
  title: The first control-plane machine never became a node
  advice: >-
    The Machine usually exists. Read its infrastructure machine's conditions and the provider's manager.log;
    if the VM runs, read its cloud-init and kubelet logs.
  literal: No Control Plane machines came into existence
  examples:
    match: ['No Control Plane machines came into existence. ']
    miss: ['Timed out waiting for 3 control plane machines to exist']

- id: capi-no-worker-nodes
  title: Worker machines never became nodes
  advice: Read the workers' Machine and infrastructure machine conditions; if the VMs run, read their cloud-init and kubelet logs.
  literal: nodes to be created for MachineDeployment
  examples:
    match: ['Timed out waiting for 2 nodes to be created for MachineDeployment demo/demo-md-0']
    miss: ['Waiting for the workload nodes to exist']

- id: capi-deletion-stuck
  title: The cluster was never deleted
  advice: The Cluster's Deleting condition says what is left. The end of that object's controller log says why its finalizer stays.
  literal: waiting for cluster deletion timed out
  examples:
    match: ['waiting for cluster deletion timed out:']
    miss: ['Waiting for cluster demo/demo to be deleted']

- id: capi-objects-keep-changing
  title: A controller keeps changing its objects
  advice: The diff shows which field changes. Look for two controllers that undo each other, or a list that is written in no fixed order.
  literal: [resourceVersions never became stable, resourceVersions didn't stay stable]
  examples:
    match: ["resourceVersions didn't stay stable"]
    miss: ['Checking that resourceVersions are stable']
