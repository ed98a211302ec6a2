<?xml version="1.0" encoding="UTF-8"?>
  <testsuites tests="4" disabled="0" errors="0" failures="0" time="941.868">
      <testsuite name="capa-e2e" tests="4" disabled="0" errors="0" failures="0" time="941.868" skipped="2" timestamp="2026-09-10T12:16:22">
          <properties>
              <property name="SuiteSucceeded" value="true"></property>
              <property name="SpecialSuiteFailureReason" value=""></property>
          </properties>
          <testcase name="[It] When testing MachineDeployment scale out/in Should successfully scale a MachineDeployment up and down upon changes to the MachineDeployment replica count" classname="capa-e2e" status="passed" time="522.548"></testcase>
          <testcase name="[It] When following the Cluster API quick-start Should create a workload cluster" classname="capa-e2e" status="passed" time="939.454"></testcase>
          <testcase name="[It] [Slow] should work with an IPv6 primary address" classname="capa-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
          <testcase name="[It] [Slow] should survive a restart of the kubelet" classname="capa-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
      </testsuite>
  </testsuites>