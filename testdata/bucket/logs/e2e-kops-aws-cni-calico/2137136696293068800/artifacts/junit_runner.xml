<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="0" tests="3" time="1545.171">
    <testcase name="Up" classname="kubetest2" time="164.427"></testcase>
    <testcase name="Test" classname="kubetest2" time="1309.265"></testcase>
    <testcase name="Down" classname="kubetest2" time="71.479"></testcase>
</testsuite>