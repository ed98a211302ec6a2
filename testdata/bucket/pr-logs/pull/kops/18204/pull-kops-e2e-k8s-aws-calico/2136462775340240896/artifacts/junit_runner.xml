<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="0" tests="3" time="1545.773">
    <testcase name="Up" classname="kubetest2" time="164.325"></testcase>
    <testcase name="Test" classname="kubetest2" time="1310.392"></testcase>
    <testcase name="Down" classname="kubetest2" time="71.057"></testcase>
</testsuite>