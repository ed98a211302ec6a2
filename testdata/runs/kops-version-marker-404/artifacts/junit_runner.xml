<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="1" tests="1" time="1.599">
    <testcase name="Up" classname="kubetest2" time="1.599">
        <failure>init failed to download kops from url: https://artifacts.example.com/kops/ci/1.37.0-alpha.1+v1.36.0-212-g4f1432096d/linux/amd64/kops returned 404</failure>
    </testcase>
</testsuite>