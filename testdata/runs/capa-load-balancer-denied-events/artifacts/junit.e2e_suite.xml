<?xml version="1.0" encoding="UTF-8"?>
  <testsuites tests="3" disabled="0" errors="0" failures="1" time="1016.882">
      <testsuite name="capa-e2e" tests="3" disabled="0" errors="0" failures="1" time="1016.882" skipped="2" timestamp="2026-09-03T00:56:46">
          <properties>
              <property name="SuiteSucceeded" value="false"></property>
              <property name="SpecialSuiteFailureReason" value=""></property>
          </properties>
          <testcase name="[It] When following the Cluster API quick-start Should create a workload cluster" classname="capa-e2e" status="failed" time="1016.882">
              <failure message="Timed out after 900.001s.&#xA;Timed out waiting for Cluster quick-start-5pzk78/quick-start-mqfqb9 to provision&#xA;Expected&#xA;    &lt;string&gt;: Provisioning&#xA;to equal&#xA;    &lt;string&gt;: Provisioned" type="failed">[FAILED] Timed out after 900.001s.&#xA;Timed out waiting for Cluster quick-start-5pzk78/quick-start-mqfqb9 to provision&#xA;Expected&#xA;    &lt;string&gt;: Provisioning&#xA;to equal&#xA;    &lt;string&gt;: Provisioned&#xA;In [It] at: /home/prow/go/pkg/mod/sigs.k8s.io/cluster-api/test@v1.10.4/framework/cluster_helpers.go:144 @ 09/03/26 01:11:50.298&#xA;</failure>
              <system-err>&gt; Enter [It] Should create a workload cluster - /home/prow/go/src/sigs.k8s.io/cluster-api-provider-aws/test/e2e/quick_start.go:112 @ 09/03/26 00:56:46.326&#xA;STEP: Creating a namespace for hosting the &#34;quick-start&#34; test spec @ 09/03/26 00:56:47.001&#xA;INFO: Creating namespace quick-start-5pzk78&#xA;INFO: Creating the workload cluster with name &#34;quick-start-mqfqb9&#34; using the &#34;(default)&#34; template (Kubernetes v1.34.1, 1 control-plane machines, 1 worker machines)&#xA;INFO: Getting the cluster template yaml&#xA;INFO: Applying the cluster template yaml to the cluster&#xA;INFO: Waiting for the cluster infrastructure to be provisioned&#xA;STEP: Waiting for cluster to enter the provisioned phase @ 09/03/26 00:56:50.13&#xA;[FAILED] Timed out after 900.001s.&#xA;Timed out waiting for Cluster quick-start-5pzk78/quick-start-mqfqb9 to provision&#xA;Expected&#xA;    &lt;string&gt;: Provisioning&#xA;to equal&#xA;    &lt;string&gt;: Provisioned&#xA;In [It] at: /home/prow/go/pkg/mod/sigs.k8s.io/cluster-api/test@v1.10.4/framework/cluster_helpers.go:144 @ 09/03/26 01:11:50.298&#xA;&lt; Exit [It] Should create a workload cluster - /home/prow/go/src/sigs.k8s.io/cluster-api-provider-aws/test/e2e/quick_start.go:112 @ 09/03/26 01:11:50.298 (16m56s)&#xA;STEP: Dumping logs from the &#34;quick-start-mqfqb9&#34; workload cluster @ 09/03/26 01:11:50.918&#xA;STEP: Dumping all the Cluster API resources in the &#34;quick-start-5pzk78&#34; namespace @ 09/03/26 01:11:51.503&#xA;STEP: Deleting cluster quick-start-5pzk78/quick-start-mqfqb9 @ 09/03/26 01:11:52.17&#xA;STEP: Waiting for cluster quick-start-5pzk78/quick-start-mqfqb9 to be deleted @ 09/03/26 01:11:52.626&#xA;STEP: Deleting namespace used for hosting the &#34;quick-start&#34; test spec @ 09/03/26 01:13:43.208&#xA;</system-err>
          </testcase>
          <testcase name="[It] [Slow] should work with an IPv6 primary address" classname="capa-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
          <testcase name="[It] [Slow] should survive a restart of the kubelet" classname="capa-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
      </testsuite>
  </testsuites>