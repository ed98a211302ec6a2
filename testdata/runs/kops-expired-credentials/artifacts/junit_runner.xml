<?xml version="1.0" encoding="UTF-8"?><testsuite name="kubetest2" failures="1" tests="2" time="2.565">
    <testcase name="Up" classname="kubetest2" time="2.539">
        <failure>creating bucket e2e-state: operation error S3: CreateBucket, https response error StatusCode: 400, RequestID: 98dd21bf-e0af-47a3-afe2-1d80cc55512e, api error ExpiredToken: The provided token has expired.</failure>
    </testcase>
    <testcase name="Down" classname="kubetest2" time="0.026"></testcase>
</testsuite>