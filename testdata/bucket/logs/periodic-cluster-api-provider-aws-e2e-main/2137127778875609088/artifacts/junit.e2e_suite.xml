<?xml version="1.0" encoding="UTF-8"?>
  <testsuites tests="3" disabled="0" errors="0" failures="0" time="641.493">
      <testsuite name="capa-e2e" tests="3" disabled="0" errors="0" failures="0" time="641.493" skipped="1" timestamp="2026-12-27T10:10:23">
          <properties>
              <property name="SuiteSucceeded" value="true"></property>
              <property name="SpecialSuiteFailureReason" value=""></property>
          </properties>
          <testcase name="[It] When testing MachineDeployment scale out/in Should successfully scale a MachineDeployment up and down upon changes to the MachineDeployment replica count" classname="capa-e2e" status="passed" time="522.796"></testcase>
          <testcase name="[It] When following the Cluster API quick-start Should create a workload cluster" classname="capa-e2e" status="passed" time="640.258"></testcase>
          <testcase name="[It] [Slow] should work with an IPv6 primary address" classname="capa-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
      </testsuite>
  </testsuites>