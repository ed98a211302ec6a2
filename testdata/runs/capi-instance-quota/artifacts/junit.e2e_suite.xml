<?xml version="1.0" encoding="UTF-8"?>
  <testsuites tests="6" disabled="0" errors="0" failures="1" time="1415.302">
      <testsuite name="capa-e2e" tests="6" disabled="0" errors="0" failures="1" time="1415.302" skipped="4" timestamp="2026-10-12T18:56:51">
          <properties>
              <property name="SuiteSucceeded" value="false"></property>
              <property name="SpecialSuiteFailureReason" value=""></property>
          </properties>
          <testcase name="[It] When testing MachineDeployment scale out/in Should successfully scale a MachineDeployment up and down upon changes to the MachineDeployment replica count" classname="capa-e2e" status="passed" time="522.575"></testcase>
          <testcase name="[It] [unmanaged] [Cluster API Framework] Running the quick-start spec Should create a workload cluster" classname="capa-e2e" status="failed" time="1412.935">
              <failure message="Timed out after 1200.001s.&#xA;No Control Plane machines came into existence. &#xA;Expected&#xA;    &lt;bool&gt;: false&#xA;to be true" type="failed">[FAILED] Timed out after 1200.001s.&#xA;No Control Plane machines came into existence. &#xA;Expected&#xA;    &lt;bool&gt;: false&#xA;to be true&#xA;In [It] at: /home/prow/go/pkg/mod/sigs.k8s.io/cluster-api/test@v1.10.4/framework/controlplane_helpers.go:154 @ 10/12/26 19:18:33.795&#xA;</failure>
              <system-out>Failed to get logs for Machine quick-start-87slvz-control-plane-6kr89, Cluster quick-start-mglflv/quick-start-87slvz: AWSMachine quick-start-mglflv/quick-start-87slvz-control-plane-6kr89 has no instance ID set</system-out>
              <system-err>&gt; Enter [It] Should create a workload cluster - /home/prow/go/src/sigs.k8s.io/cluster-api-provider-aws/test/e2e/quick_start.go:112 @ 10/12/26 18:56:53.528&#xA;STEP: Creating a namespace for hosting the &#34;quick-start&#34; test spec @ 10/12/26 18:56:54.051&#xA;INFO: Creating namespace quick-start-mglflv&#xA;INFO: Creating the workload cluster with name &#34;quick-start-87slvz&#34; using the &#34;(default)&#34; template (Kubernetes v1.34.1, 1 control-plane machines, 1 worker machines)&#xA;INFO: Getting the cluster template yaml&#xA;INFO: Applying the cluster template yaml to the cluster&#xA;INFO: Waiting for the cluster infrastructure to be provisioned&#xA;STEP: Waiting for cluster to enter the provisioned phase @ 10/12/26 18:56:57.272&#xA;INFO: Waiting for control plane to be initialized&#xA;STEP: Waiting for one control plane node to exist @ 10/12/26 18:58:33.528&#xA;[FAILED] Timed out after 1200.001s.&#xA;No Control Plane machines came into existence. &#xA;Expected&#xA;    &lt;bool&gt;: false&#xA;to be true&#xA;In [It] at: /home/prow/go/pkg/mod/sigs.k8s.io/cluster-api/test@v1.10.4/framework/controlplane_helpers.go:154 @ 10/12/26 19:18:33.795&#xA;&lt; Exit [It] Should create a workload cluster - /home/prow/go/src/sigs.k8s.io/cluster-api-provider-aws/test/e2e/quick_start.go:112 @ 10/12/26 19:18:33.795 (23m32s)&#xA;STEP: Dumping logs from the &#34;quick-start-87slvz&#34; workload cluster @ 10/12/26 19:18:34.252&#xA;STEP: Dumping all the Cluster API resources in the &#34;quick-start-mglflv&#34; namespace @ 10/12/26 19:18:34.783&#xA;STEP: Deleting cluster quick-start-mglflv/quick-start-87slvz @ 10/12/26 19:18:35.284&#xA;STEP: Waiting for cluster quick-start-mglflv/quick-start-87slvz to be deleted @ 10/12/26 19:18:35.704&#xA;STEP: Deleting namespace used for hosting the &#34;quick-start&#34; test spec @ 10/12/26 19:20:26.463&#xA;</system-err>
          </testcase>
          <testcase name="[It] [Slow] should work with an IPv6 primary address" classname="capa-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
          <testcase name="[It] [Slow] should survive a restart of the kubelet" classname="capa-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
          <testcase name="[It] [Slow] should scale to 100 nodes" classname="capa-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
          <testcase name="[It] [Slow] should run on Windows nodes" classname="capa-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
      </testsuite>
  </testsuites>