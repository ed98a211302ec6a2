<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="1" tests="3" time="1422.002">
    <testcase name="Up" classname="kubetest2" time="163.877"></testcase>
    <testcase name="Test" classname="kubetest2" time="44.036"></testcase>
    <testcase name="Down" classname="kubetest2" time="1214.089">
        <failure>exit status 1</failure>
    </testcase>
</testsuite>