<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="1" tests="3" time="279.981">
    <testcase name="Up" classname="kubetest2" time="164.327"></testcase>
    <testcase name="Test" classname="kubetest2" time="44.328">
        <failure>exit status 255</failure>
    </testcase>
    <testcase name="Down" classname="kubetest2" time="71.326"></testcase>
</testsuite>