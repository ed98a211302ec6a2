<?xml version="1.0" encoding="UTF-8"?>
  <testsuites tests="3" disabled="0" errors="0" failures="1" time="642.572">
      <testsuite name="capa-e2e" tests="3" disabled="0" errors="0" failures="1" time="642.572" skipped="1" timestamp="2026-12-28T10:10:01">
          <properties>
              <property name="SuiteSucceeded" value="false"></property>
              <property name="SpecialSuiteFailureReason" value=""></property>
          </properties>
          <testcase name="[It] When testing MachineDeployment scale out/in Should successfully scale a MachineDeployment up and down upon changes to the MachineDeployment replica count" classname="capa-e2e" status="failed" time="581.716">
              <failure message="Timed out after 60.001s.&#xA;MachineDeployment md-scale-5cshzk/md-scale-8ftl7m-md-0 should report the scaled replica count in its status&#xA;Expected&#xA;    &lt;int&gt;: 2&#xA;to equal&#xA;    &lt;int&gt;: 1" type="failed">[FAILED] Timed out after 60.001s.&#xA;MachineDeployment md-scale-5cshzk/md-scale-8ftl7m-md-0 should report the scaled replica count in its status&#xA;Expected&#xA;    &lt;int&gt;: 2&#xA;to equal&#xA;    &lt;int&gt;: 1&#xA;In [It] at: /home/prow/go/src/sigs.k8s.io/cluster-api-provider-aws/test/e2e/md_scale.go:139 @ 12/28/26 10:19:46.081&#xA;</failure>
              <system-err>&gt; Enter [It] Should successfully scale a MachineDeployment up and down upon changes to the MachineDeployment replica count - /home/prow/go/src/sigs.k8s.io/cluster-api-provider-aws/test/e2e/md_scale.go:83 @ 12/28/26 10:10:04.365&#xA;INFO: Creating namespace md-scale-5cshzk&#xA;INFO: Creating the workload cluster with name &#34;md-scale-8ftl7m&#34;&#xA;STEP: Scaling the MachineDeployment down to 1 @ 12/28/26 10:18:46.009&#xA;[FAILED] Timed out after 60.001s.&#xA;MachineDeployment md-scale-5cshzk/md-scale-8ftl7m-md-0 should report the scaled replica count in its status&#xA;Expected&#xA;    &lt;int&gt;: 2&#xA;to equal&#xA;    &lt;int&gt;: 1&#xA;In [It] at: /home/prow/go/src/sigs.k8s.io/cluster-api-provider-aws/test/e2e/md_scale.go:139 @ 12/28/26 10:19:46.081&#xA;&lt; Exit [It] Should successfully scale a MachineDeployment up and down upon changes to the MachineDeployment replica count - /home/prow/go/src/sigs.k8s.io/cluster-api-provider-aws/test/e2e/md_scale.go:83 @ 12/28/26 10:19:46.081 (9m41s)&#xA;</system-err>
          </testcase>
          <testcase name="[It] When following the Cluster API quick-start Should create a workload cluster" classname="capa-e2e" status="passed" time="640.034"></testcase>
          <testcase name="[It] [Slow] should work with an IPv6 primary address" classname="capa-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
      </testsuite>
  </testsuites>