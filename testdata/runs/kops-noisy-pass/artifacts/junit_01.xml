<?xml version="1.0" encoding="UTF-8"?>
  <testsuites tests="3" disabled="0" errors="0" failures="0" time="36.512">
      <testsuite name="Kubernetes e2e suite" tests="3" disabled="0" errors="0" failures="0" time="36.512" skipped="2" timestamp="2026-12-12T17:49:01">
          <properties>
              <property name="SuiteSucceeded" value="true"></property>
              <property name="SpecialSuiteFailureReason" value=""></property>
          </properties>
          <testcase name="[It] [sig-apps] Job should fail when exceeds active deadline" classname="Kubernetes e2e suite" status="passed" time="34.216"></testcase>
          <testcase name="[It] [Slow] should work with an IPv6 primary address" classname="Kubernetes e2e suite" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
          <testcase name="[It] [Slow] should survive a restart of the kubelet" classname="Kubernetes e2e suite" status="skipped" time="0">
              <skipped message="skipped"></skipped>
          </testcase>
      </testsuite>
  </testsuites>