import { describeEntry } from "../call/describe.ts";
import { markup, type Markup } from "./markup.ts";
import type { TestResult } from "./run-test.ts";

function testCase(suite: string, { name, failures, trace }: TestResult): Markup {
  const [first] = failures;
  if (!first) return markup`    <testcase classname="${suite}" name="${name}"/>\n`;
  const details = [...failures.map(({ message }) => message), "", ...trace.map(describeEntry)].join("\n");
  return markup`    <testcase classname="${suite}" name="${name}">
      <failure message="${first.message}">${details}</failure>
    </testcase>\n`;
}

/** Test results as JUnit XML, which most CI systems read. */
export function junitReport(projectName: string, results: readonly TestResult[]): string {
  const suite = projectName || "Callboard";
  const failed = results.filter(({ passed }) => !passed).length;
  const counts = markup`name="${suite}" tests="${results.length}" failures="${failed}" errors="0"`;
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${counts}>
  <testsuite ${counts}>
${results.map((result) => testCase(suite, result))}  </testsuite>
</testsuites>\n`.text;
}
