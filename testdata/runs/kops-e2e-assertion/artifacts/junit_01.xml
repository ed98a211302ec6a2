<?xml version="1.0" encoding="UTF-8"?>
  <testsuites tests="4" disabled="0" errors="0" failures="1" time="36.205">
      <testsuite name="Kubernetes e2e suite" tests="4" disabled="0" errors="0" failures="1" time="36.205" skipped="2" timestamp="2026-11-13T10:12:43">
          <properties>
              <property name="SuiteSucceeded" value="false"></property>
              <property name="SpecialSuiteFailureReason" value=""></property>
          </properties>
          <testcase name="[It] [sig-apps] Job should fail when exceeds active deadline" classname="Kubernetes e2e suite" status="passed" time="34.187"></testcase>
          <testcase name="[It] [sig-storage] Projected secret should be consumable from pods in volume with defaultMode set [Conformance]" classname="Kubernetes e2e suite" status="failed" time="4.129">
              <failure message="" type="failed">[FAILED] Expected&#xA;    &lt;string&gt;: mode of file &#34;/etc/projected-secret-volume/data-1&#34;: -rw-r-----&#xA;to contain substring&#xA;    &lt;string&gt;: mode of file &#34;/etc/projected-secret-volume/data-1&#34;: -r--------&#xA;In [It] at: k8s.io/kubernetes/test/e2e/framework/pod/output/output.go:262 @ 11/13/26 10:12:47.708&#xA;</failure>
              <system-err>&gt; Enter [It] should be consumable from pods in volume with defaultMode set [Conformance] - k8s.io/kubernetes/test/e2e/common/storage/projected_secret.go:57 @ 11/13/26 10:12:44.621&#xA;STEP: Creating a kubernetes client @ 11/13/26 10:12:45.063&#xA;STEP: Building a namespace api object @ 11/13/26 10:12:45.668&#xA;STEP: Creating a pod to test consume secrets @ 11/13/26 10:12:46.196&#xA;STEP: Saw pod success @ 11/13/26 10:12:46.656&#xA;[FAILED] Expected&#xA;    &lt;string&gt;: mode of file &#34;/etc/projected-secret-volume/data-1&#34;: -rw-r-----&#xA;to contain substring&#xA;    &lt;string&gt;: mode of file &#34;/etc/projected-secret-volume/data-1&#34;: -r--------&#xA;In [It] at: k8s.io/kubernetes/test/e2e/framework/pod/output/output.go:262 @ 11/13/26 10:12:47.708&#xA;&lt; Exit [It] should be consumable from pods in volume with defaultMode set [Conformance] - k8s.io/kubernetes/test/e2e/common/storage/projected_secret.go:57 @ 11/13/26 10:12:47.708 (4s)&#xA;STEP: dump namespace information after failure @ 11/13/26 10:12:48.333&#xA;At 0001-01-01 00:00:00 +0000 UTC - event for pod-projected-secrets: {kubelet} FailedMount: MountVolume.SetUp failed for volume &#34;kube-api-access&#34; : failed to sync configmap cache: timed out waiting for the condition&#xA;</system-err>
          </testcase>
          <testcase name="[It] [Slow] should work with an IPv6 primary address" classname="Kubernetes e2e suite" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
          <testcase name="[It] [Slow] should survive a restart of the kubelet" classname="Kubernetes e2e suite" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
      </testsuite>
  </testsuites>