<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="1" tests="2" time="671.576">
    <testcase name="Up" classname="kubetest2" time="610.471">
        <failure>exit status 1</failure>
    </testcase>
    <testcase name="Down" classname="kubetest2" time="61.105"></testcase>
</testsuite>