<?xml version="1.0" encoding="UTF-8"?>
  <testsuites tests="6" disabled="0" errors="0" failures="0" time="524.174">
      <testsuite name="capz-e2e" tests="6" disabled="0" errors="0" failures="0" time="524.174" skipped="4" timestamp="2026-11-06T04:22:52">
          <properties>
              <property name="SuiteSucceeded" value="true"></property>
              <property name="SpecialSuiteFailureReason" value=""></property>
          </properties>
          <testcase name="[It] When testing MachineDeployment scale out/in Should successfully scale a MachineDeployment up and down upon changes to the MachineDeployment replica count" classname="capz-e2e" status="passed" time="522.652"></testcase>
          <testcase name="[It] When testing unhealthy machines remediation Should replace a machine that failed its health check" classname="capz-e2e" status="passed" time="335.573"></testcase>
          <testcase name="[It] [Slow] should work with an IPv6 primary address" classname="capz-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
          <testcase name="[It] [Slow] should survive a restart of the kubelet" classname="capz-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
          <testcase name="[It] [Slow] should scale to 100 nodes" classname="capz-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
          <testcase name="[It] [Slow] should run on Windows nodes" classname="capz-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
      </testsuite>
  </testsuites>