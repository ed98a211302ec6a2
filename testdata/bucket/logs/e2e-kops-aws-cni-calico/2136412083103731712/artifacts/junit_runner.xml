<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="0" tests="3" time="1546.271">
    <testcase name="Up" classname="kubetest2" time="164.642"></testcase>
    <testcase name="Test" classname="kubetest2" time="1310.896"></testcase>
    <testcase name="Down" classname="kubetest2" time="70.733"></testcase>
</testsuite>