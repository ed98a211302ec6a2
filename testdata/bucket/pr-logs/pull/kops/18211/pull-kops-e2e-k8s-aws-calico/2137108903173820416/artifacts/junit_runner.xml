<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="0" tests="3" time="1544.786">
    <testcase name="Up" classname="kubetest2" time="164.278"></testcase>
    <testcase name="Test" classname="kubetest2" time="1309.436"></testcase>
    <testcase name="Down" classname="kubetest2" time="71.072"></testcase>
</testsuite>