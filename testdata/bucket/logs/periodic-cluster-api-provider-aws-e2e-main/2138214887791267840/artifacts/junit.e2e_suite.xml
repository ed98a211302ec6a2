<?xml version="1.0" encoding="UTF-8"?>
  <testsuites tests="3" disabled="0" errors="0" failures="1" time="642.357">
      <testsuite name="capa-e2e" tests="3" disabled="0" errors="0" failures="1" time="642.357" skipped="1" timestamp="2026-12-30T10:10:10">
          <properties>
              <property name="SuiteSucceeded" value="false"></property>
              <property name="SpecialSuiteFailureReason" value=""></property>
          </properties>
          <testcase name="[It] When testing MachineDeployment scale out/in Should successfully scale a MachineDeployment up and down upon changes to the MachineDeployment replica count" classname="capa-e2e" status="failed" time="581.773">
              <failure message="Timed out after 60.001s.&#xA;MachineDeployment md-scale-v6q6sv/md-scale-dbb7l5-md-0 should report the scaled replica count in its status&#xA;Expected&#xA;    &lt;int&gt;: 2&#xA;to equal&#xA;    &lt;int&gt;: 1" type="failed">[FAILED] Timed out after 60.001s.&#xA;MachineDeployment md-scale-v6q6sv/md-scale-dbb7l5-md-0 should report the scaled replica count in its status&#xA;Expected&#xA;    &lt;int&gt;: 2&#xA;to equal&#xA;    &lt;int&gt;: 1&#xA;In [It] at: /home/prow/go/src/sigs.k8s.io/cluster-api-provider-aws/test/e2e/md_scale.go:139 @ 12/30/26 10:19:53.902&#xA;</failure>
              <system-err>&gt; Enter [It] Should successfully scale a MachineDeployment up and down upon changes to the MachineDeployment replica count - /home/prow/go/src/sigs.k8s.io/cluster-api-provider-aws/test/e2e/md_scale.go:83 @ 12/30/26 10:10:12.129&#xA;INFO: Creating namespace md-scale-v6q6sv&#xA;INFO: Creating the workload cluster with name &#34;md-scale-dbb7l5&#34;&#xA;STEP: Scaling the MachineDeployment down to 1 @ 12/30/26 10:18:53.698&#xA;[FAILED] Timed out after 60.001s.&#xA;MachineDeployment md-scale-v6q6sv/md-scale-dbb7l5-md-0 should report the scaled replica count in its status&#xA;Expected&#xA;    &lt;int&gt;: 2&#xA;to equal&#xA;    &lt;int&gt;: 1&#xA;In [It] at: /home/prow/go/src/sigs.k8s.io/cluster-api-provider-aws/test/e2e/md_scale.go:139 @ 12/30/26 10:19:53.902&#xA;&lt; Exit [It] Should successfully scale a MachineDeployment up and down upon changes to the MachineDeployment replica count - /home/prow/go/src/sigs.k8s.io/cluster-api-provider-aws/test/e2e/md_scale.go:83 @ 12/30/26 10:19:53.902 (9m41s)&#xA;</system-err>
          </testcase>
          <testcase name="[It] When following the Cluster API quick-start Should create a workload cluster" classname="capa-e2e" status="passed" time="640.238"></testcase>
          <testcase name="[It] [Slow] should work with an IPv6 primary address" classname="capa-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
      </testsuite>
  </testsuites>