<?xml version="1.0" encoding="UTF-8"?>
  <testsuites tests="3" disabled="0" errors="0" failures="0" time="642.935">
      <testsuite name="capa-e2e" tests="3" disabled="0" errors="0" failures="0" time="642.935" skipped="1" timestamp="2026-12-29T10:09:48">
          <properties>
              <property name="SuiteSucceeded" value="true"></property>
              <property name="SpecialSuiteFailureReason" value=""></property>
          </properties>
          <testcase name="[It] When testing MachineDeployment scale out/in Should successfully scale a MachineDeployment up and down upon changes to the MachineDeployment replica count" classname="capa-e2e" status="passed" time="523.184"></testcase>
          <testcase name="[It] When following the Cluster API quick-start Should create a workload cluster" classname="capa-e2e" status="passed" time="640.277"></testcase>
          <testcase name="[It] [Slow] should work with an IPv6 primary address" classname="capa-e2e" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
      </testsuite>
  </testsuites>