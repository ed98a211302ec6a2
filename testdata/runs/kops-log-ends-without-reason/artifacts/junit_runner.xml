<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="1" tests="3" time="248.811">
    <testcase name="Up" classname="kubetest2" time="168.527"></testcase>
    <testcase name="Test" classname="kubetest2" time="9.208">
        <failure>exit status 255</failure>
    </testcase>
    <testcase name="Down" classname="kubetest2" time="71.076"></testcase>
</testsuite>