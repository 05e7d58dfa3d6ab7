export function testFileOf(testId: string): string {
  const end = testId.indexOf("::");
  return end < 0 ? testId : testId.slice(0, end);
}
