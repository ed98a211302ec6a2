<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="0" tests="3" time="1546.089">
    <testcase name="Up" classname="kubetest2" time="164.209"></testcase>
    <testcase name="Test" classname="kubetest2" time="1311.273"></testcase>
    <testcase name="Down" classname="kubetest2" time="70.608"></testcase>
</testsuite>