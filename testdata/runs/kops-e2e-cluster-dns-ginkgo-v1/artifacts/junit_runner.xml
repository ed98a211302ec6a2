<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="1" tests="3" time="790.160">
    <testcase name="Up" classname="kubetest2" time="163.236"></testcase>
    <testcase name="Test" classname="kubetest2" time="614.355">
        <failure>exit status 255</failure>
    </testcase>
    <testcase name="Down" classname="kubetest2" time="12.570"></testcase>
</testsuite>