<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="1" tests="2" time="637.667">
    <testcase name="Up" classname="kubetest2" time="503.955">
        <failure>exit status 1</failure>
    </testcase>
    <testcase name="Down" classname="kubetest2" time="133.712"></testcase>
</testsuite>