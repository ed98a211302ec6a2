<?xml version="1.0" encoding="UTF-8"?>
  <testsuites tests="2" disabled="0" errors="0" failures="0" time="35.820">
      <testsuite name="Kubernetes e2e suite" tests="2" disabled="0" errors="0" failures="0" time="35.820" skipped="1" timestamp="2026-11-16T06:19:33">
          <properties>
              <property name="SuiteSucceeded" value="true"></property>
              <property name="SpecialSuiteFailureReason" value=""></property>
          </properties>
          <testcase name="[It] [sig-apps] Job should fail when exceeds active deadline" classname="Kubernetes e2e suite" status="passed" time="34.210"></testcase>
          <testcase name="[It] [Slow] should work with an IPv6 primary address" classname="Kubernetes e2e suite" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
      </testsuite>
  </testsuites>