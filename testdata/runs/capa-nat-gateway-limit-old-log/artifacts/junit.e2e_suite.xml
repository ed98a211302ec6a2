<?xml version="1.0" encoding="UTF-8"?>
  <testsuite name="capa-e2e" tests="1" failures="1" errors="0" time="1016.762">
      <testcase name="When following the Cluster API quick-start Should create a workload cluster" classname="capa-e2e" time="1016.762">
          <failure type="Failure">/home/prow/go/src/sigs.k8s.io/cluster-api-provider-aws/test/e2e/quick_start.go:112&#xA;Timed out after 900.001s.&#xA;Timed out waiting for Cluster quick-start-wqpx7b/quick-start-krqvnx to provision&#xA;Expected&#xA;    &lt;string&gt;: Provisioning&#xA;to equal&#xA;    &lt;string&gt;: Provisioned&#xA;/home/prow/go/pkg/mod/sigs.k8s.io/cluster-api/test@v1.2.1/framework/cluster_helpers.go:144</failure>
          <system-out>STEP: Creating a namespace for hosting the &#34;quick-start&#34; test spec&#xA;INFO: Creating namespace quick-start-wqpx7b&#xA;INFO: Creating the workload cluster with name &#34;quick-start-krqvnx&#34; using the &#34;(default)&#34; template (Kubernetes v1.24.3, 1 control-plane machines, 1 worker machines)&#xA;INFO: Getting the cluster template yaml&#xA;INFO: Applying the cluster template yaml to the cluster&#xA;INFO: Waiting for the cluster infrastructure to be provisioned&#xA;STEP: Waiting for cluster to enter the provisioned phase&#xA;STEP: Dumping logs from the &#34;quick-start-krqvnx&#34; workload cluster&#xA;STEP: Dumping all the Cluster API resources in the &#34;quick-start-wqpx7b&#34; namespace&#xA;STEP: Deleting cluster quick-start-wqpx7b/quick-start-krqvnx&#xA;STEP: Waiting for cluster quick-start-wqpx7b/quick-start-krqvnx to be deleted&#xA;STEP: Deleting namespace used for hosting the &#34;quick-start&#34; test spec</system-out>
      </testcase>
      <testcase name="should work with an IPv6 primary address" classname="capa-e2e" time="0">
          <skipped></skipped>
      </testcase>
      <testcase name="should survive a restart of the kubelet" classname="capa-e2e" time="0">
          <skipped></skipped>
      </testcase>
  </testsuite>