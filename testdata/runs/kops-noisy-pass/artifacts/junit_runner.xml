<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="0" tests="3" time="695.388">
    <testcase name="Up" classname="kubetest2" time="399.363"></testcase>
    <testcase name="Test" classname="kubetest2" time="44.772"></testcase>
    <testcase name="Down" classname="kubetest2" time="251.253"></testcase>
</testsuite>