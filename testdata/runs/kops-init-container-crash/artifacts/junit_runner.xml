<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="1" tests="2" time="332.635">
    <testcase name="Up" classname="kubetest2" time="264.061">
        <failure>exit status 1</failure>
    </testcase>
    <testcase name="Down" classname="kubetest2" time="68.574"></testcase>
</testsuite>