import { expect, test } from "vitest";
import { listed, review } from "../../../../support/review/support.ts";

const [CALLER, CALLED, ACTION] = [
  ".github/workflows/triage.yml",
  ".github/workflows/shared.yml",
  ".github/actions/say/action.yml",
];
const action = (script: string) => `inputs:
  title: {}
  number: {}
outputs:
  said: { value: "\${{ inputs.title }}" }
runs:
  using: composite
  steps:
    - run: ${script}
    - run: echo \${{ inputs.number }}
`;
const caller = (title: string) => `on: issues
jobs:
  say:
    steps:
      - uses: ./.github/actions/say/
        with:
          title: \${{ ${title} }}
          number: \${{ github.event.issue.number }}
`;

test("finds an issue's title in a composite action's script, whichever file changes", async () => {
  const [pasting, passing] = [action("echo ${{ inputs.title }}"), caller("github.event.issue.title")];
  const both = { [ACTION]: pasting, [CALLER]: passing };
  const report = await review({ ...both, [ACTION]: action("date") }, { [ACTION]: pasting });
  expect(listed(report)).toEqual([`critical workflow/script-injection ${ACTION}:9`]);
  expect(report.findings[0]!.flow!.map(({ file, line }) => `${file}:${line}`)).toEqual([`${CALLER}:7`, `${ACTION}:9`]);
  expect(listed(await review({ ...both, [CALLER]: caller("github.sha") }, { [CALLER]: passing }))).toEqual(
    listed(report),
  );
  expect(listed(await review(both, { [ACTION]: `name: Say\n${pasting}` }))).toEqual([]);
});

test("follows text through outputs, a matrix and a reusable workflow, and a fork's commit into its checkout", async () => {
  const report = await review(
    { [ACTION]: action("date") },
    {
      [CALLER]: `on: pull_request_target
jobs:
  last:
    needs: [shared]
    strategy: { matrix: { text: ["\${{ needs.shared.outputs.text }}"], size: [1] } }
    steps:
      - run: >
          echo \${{ matrix.size }}
          \${{ format('{{{0}}}', matrix.text) }}
  shared:
    uses: ./${CALLED}
    with: { event: "\${{ toJSON(github.event) }}", ref: "\${{ github.event.pull_request.head.sha }}" }
`,
      [CALLED]: `on:
  workflow_call:
    outputs: { text: { value: "\${{ jobs.build.outputs.text }}" } }
jobs:
  build:
    outputs: { text: "\${{ steps.say.outputs.said }}" }
    steps:
      - uses: actions/checkout@v4
        with: { ref: "\${{ inputs.ref }}" }
      - id: say
        uses: ./.github/actions/say
        with: { title: "\${{ fromJSON(inputs.event).pull_request.title }}" }
      - run: echo \${{ fromJSON(inputs.event).number }}
`,
    },
  );
  expect(listed(report).sort()).toEqual([
    `critical workflow/script-injection ${CALLER}:9`,
    `critical workflow/untrusted-checkout ${CALLED}:9`,
  ]);
});

test("finds write-all and a lost pin, where the change brings them", async () => {
  const [pin, newer] = ["a".repeat(40), "b".repeat(40)];
  const file = (permissions: string, uses = "", on = "push") =>
    `on: ${on}\n${permissions && `permissions: ${permissions}`}\njobs:\n  build:\n    steps:\n      - uses: ${uses}\n`;
  const rows = {
    widened: [file("{ contents: read }"), file("write-all")],
    stated: [file(""), file("write-all")],
    opened: [file("write-all"), file("write-all", "", "issues")],
    kept: [file("write-all"), file("write-all", "acme/new@v1")],
    tagged: [file("", `Acme/deploy@${pin} # v2`), file("", "acme/deploy@v2")],
    image: [file("", `docker://acme/lint@sha256:${"c".repeat(64)}`), file("", "docker://acme/lint:3")],
    bumped: [file("", `acme/deploy@${pin}`), file("", `acme/deploy@${newer}`)],
    loose: [file("", "acme/deploy@v1"), file("", "acme/deploy@v2")],
    github: [file("", `actions/cache@${pin}`), file("", "actions/cache@v4")],
  };
  const side = (at: number) =>
    Object.fromEntries(Object.entries(rows).map(([name, row]) => [`.github/workflows/${name}.yml`, row[at]!]));
  const found = listed(await review(side(0), side(1))).map((each) => each.replace(".github/workflows/", ""));
  expect(found.sort()).toEqual([
    "high workflow/action-unpinned image.yml:6",
    "high workflow/action-unpinned tagged.yml:6",
    "high workflow/write-all opened.yml:2",
    "high workflow/write-all widened.yml:2",
    "medium workflow/write-all stated.yml:2",
  ]);
});
