<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="1" tests="3" time="271.551">
    <testcase name="Up" classname="kubetest2" time="168.005"></testcase>
    <testcase name="Test" classname="kubetest2" time="42.291">
        <failure>exit status 255</failure>
    </testcase>
    <testcase name="Down" classname="kubetest2" time="61.256"></testcase>
</testsuite>