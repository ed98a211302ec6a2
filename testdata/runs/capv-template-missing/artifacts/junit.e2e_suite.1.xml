<?xml version="1.0" encoding="UTF-8"?>
  <testsuites tests="3" disabled="0" errors="0" failures="1" time="813.293">
      <testsuite name="capv-e2e" tests="3" disabled="0" errors="0" failures="1" time="813.293" skipped="2" timestamp="2026-12-17T11:36:46">
          <properties>
              <property name="SuiteSucceeded" value="false"></property>
              <property name="SpecialSuiteFailureReason" value=""></property>
          </properties>
          <testcase name="[It] When following the Cluster API quick-start Should create a workload cluster" classname="capv-e2e" status="failed" time="813.293">
              <failure message="Timed out after 600.001s.&#xA;No Control Plane machines came into existence. &#xA;Expected&#xA;    &lt;bool&gt;: false&#xA;to be true" type="failed">[FAILED] Timed out after 600.001s.&#xA;No Control Plane machines came into existence. &#xA;Expected&#xA;    &lt;bool&gt;: false&#xA;to be true&#xA;In [It] at: /home/prow/go/pkg/mod/sigs.k8s.io/cluster-api/test@v1.10.4/framework/controlplane_helpers.go:154 @ 12/17/26 11:48:26.603&#xA;</failure>
              <system-err>&gt; Enter [It] Should create a workload cluster - /home/prow/go/src/sigs.k8s.io/cluster-api-provider-vsphere/test/e2e/quick_start.go:112 @ 12/17/26 11:36:46.252&#xA;STEP: Creating a namespace for hosting the &#34;quick-start&#34; test spec @ 12/17/26 11:36:46.794&#xA;INFO: Creating namespace quick-start-rkfz5g&#xA;INFO: Creating the workload cluster with name &#34;quick-start-bmh8rv&#34; using the &#34;(default)&#34; template (Kubernetes v1.34.1, 1 control-plane machines, 1 worker machines)&#xA;INFO: Getting the cluster template yaml&#xA;INFO: Applying the cluster template yaml to the cluster&#xA;INFO: Waiting for the cluster infrastructure to be provisioned&#xA;STEP: Waiting for cluster to enter the provisioned phase @ 12/17/26 11:36:50.381&#xA;INFO: Waiting for control plane to be initialized&#xA;STEP: Waiting for one control plane node to exist @ 12/17/26 11:38:26.444&#xA;[FAILED] Timed out after 600.001s.&#xA;No Control Plane machines came into existence. &#xA;Expected&#xA;    &lt;bool&gt;: false&#xA;to be true&#xA;In [It] at: /home/prow/go/pkg/mod/sigs.k8s.io/cluster-api/test@v1.10.4/framework/controlplane_helpers.go:154 @ 12/17/26 11:48:26.603&#xA;&lt; Exit [It] Should create a workload cluster - /home/prow/go/src/sigs.k8s.io/cluster-api-provider-vsphere/test/e2e/quick_start.go:112 @ 12/17/26 11:48:26.603 (13m33s)&#xA;STEP: Dumping logs from the &#34;quick-start-bmh8rv&#34; workload cluster @ 12/17/26 11:48:27.252&#xA;STEP: Dumping all the Cluster API resources in the &#34;quick-start-rkfz5g&#34; namespace @ 12/17/26 11:48:27.941&#xA;STEP: Deleting cluster quick-start-rkfz5g/quick-start-bmh8rv @ 12/17/26 11:48:28.343&#xA;STEP: Waiting for cluster quick-start-rkfz5g/quick-start-bmh8rv to be deleted @ 12/17/26 11:48:28.959&#xA;STEP: Deleting namespace used for hosting the &#34;quick-start&#34; test spec @ 12/17/26 11:50:19.545&#xA;</system-err>
          </testcase>
          <testcase name="[It] [Slow] should work with an IPv6 primary address" classname="capv-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
          <testcase name="[It] [Slow] should survive a restart of the kubelet" classname="capv-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
      </testsuite>
  </testsuites>