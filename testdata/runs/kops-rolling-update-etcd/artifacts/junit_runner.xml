<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="0" tests="1" time="702.327">
    <testcase name="Down" classname="kubetest2" time="702.327"></testcase>
</testsuite>