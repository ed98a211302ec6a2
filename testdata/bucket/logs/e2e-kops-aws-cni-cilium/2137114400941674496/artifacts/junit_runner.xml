<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="0" tests="3" time="1545.426">
    <testcase name="Up" classname="kubetest2" time="164.847"></testcase>
    <testcase name="Test" classname="kubetest2" time="1309.441"></testcase>
    <testcase name="Down" classname="kubetest2" time="71.138"></testcase>
</testsuite>