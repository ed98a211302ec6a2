<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="1" tests="1" time="300.441">
    <testcase name="Up" classname="kubetest2" time="300.441">
        <failure>init failed to get project from boskos: failed to get a &#34;gce-project&#34; from boskos: resources not found</failure>
    </testcase>
</testsuite>