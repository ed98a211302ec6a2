<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="1" tests="2" time="1126.181">
    <testcase name="Up" classname="kubetest2" time="933.079">
        <failure>exit status 1</failure>
    </testcase>
    <testcase name="Down" classname="kubetest2" time="193.102"></testcase>
</testsuite>