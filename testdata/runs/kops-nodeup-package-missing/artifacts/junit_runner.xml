<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="1" tests="2" time="633.625">
    <testcase name="Up" classname="kubetest2" time="500.364">
        <failure>exit status 1</failure>
    </testcase>
    <testcase name="Down" classname="kubetest2" time="133.261"></testcase>
</testsuite>