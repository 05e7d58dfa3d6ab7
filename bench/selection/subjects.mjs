// The repositories that the benchmark knows. Each checkout must have its test dependencies installed.
const pytest = { runner: "pytest", sources: /^src\/.*\.py$/, data: /^tests\/(?!.*\.py$)/, faults: 100 };

export const SUBJECTS = {
  click: pytest,
  flask: pytest,
  dayjs: { runner: "jest", sources: /^src\/.*\.js$/, data: /^(src|test)\/.*\.json$/, faults: 100 },
  hono: {
    runner: "vitest",
    sources: /^src\/(?!.*\.test\.).*\.tsx?$/,
    data: /^src\/.*\.json$/,
    faults: 30,
  },
};
