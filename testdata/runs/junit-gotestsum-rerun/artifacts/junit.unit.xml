<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="5" failures="2" errors="0" time="14.2">
	<testsuite tests="5" failures="2" time="14.200000" name="sigs.k8s.io/cluster-api/util/patch">
		<testcase classname="sigs.k8s.io/cluster-api/util/patch" name="TestPatchStatus" time="0.310000">
			<failure message="Failed" type="">=== RUN   TestPatchStatus&#xA;    suite_test.go:51: Get &#34;https://127.0.0.1:39017/api&#34;: dial tcp 127.0.0.1:39017: connect: connection refused&#xA;--- FAIL: TestPatchStatus (0.31s)&#xA;</failure>
		</testcase>
		<testcase classname="sigs.k8s.io/cluster-api/util/patch" name="TestPatchFinalizers" time="0.310000">
			<failure message="Failed" type="">=== RUN   TestPatchFinalizers&#xA;    patch_test.go:402: &#xA;        Expected&#xA;            &lt;[]string | len:0, cap:0&gt;: nil&#xA;        to contain element matching&#xA;            &lt;string&gt;: cluster.cluster.x-k8s.io&#xA;--- FAIL: TestPatchFinalizers (0.31s)&#xA;</failure>
		</testcase>
		<testcase classname="sigs.k8s.io/cluster-api/util/patch" name="TestPatchSpec" time="0.310000"></testcase>
		<testcase classname="sigs.k8s.io/cluster-api/util/patch" name="TestPatchStatus" time="0.310000"></testcase>
		<testcase classname="sigs.k8s.io/cluster-api/util/patch" name="TestPatchLarge" time="0.000000">
			<skipped message="too slow for -short"></skipped>
		</testcase>
	</testsuite>
</testsuites>