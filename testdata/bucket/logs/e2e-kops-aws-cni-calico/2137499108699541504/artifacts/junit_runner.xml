<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="0" tests="3" time="1545.330">
    <testcase name="Up" classname="kubetest2" time="164.513"></testcase>
    <testcase name="Test" classname="kubetest2" time="1309.424"></testcase>
    <testcase name="Down" classname="kubetest2" time="71.392"></testcase>
</testsuite>