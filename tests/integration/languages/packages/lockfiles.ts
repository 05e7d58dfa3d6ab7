// One project in each format: it needs `web`, which needs `core` 1.0.0; its tests need `check`, which needs `core` 2.0.0.

const tarball = (name: string, version: string) => `https://registry.yarnpkg.com/${name}/-/${name}-${version}.tgz`;
const needs = { dependencies: { web: "npm:@acme/web@^1.0.0" }, devDependencies: { check: "^3.0.0" } };
const manifest = { "package.json": JSON.stringify(needs) };

export const NPM_PROJECTS = {
  "npm 1": {
    "package-lock.json": JSON.stringify({
      dependencies: {
        web: { version: "npm:@acme/web@1.2.0" },
        core: { version: "1.0.0" },
        check: { version: "3.0.0", dev: true, dependencies: { core: { version: "2.0.0", dev: true } } },
      },
    }),
  },
  "npm 3": {
    "npm-shrinkwrap.json": JSON.stringify({
      packages: {
        "": needs,
        "node_modules/web": { name: "@acme/web", version: "1.2.0" },
        "node_modules/core": { version: "1.0.0", resolved: tarball("core", "1.0.0") },
        "node_modules/check": { version: "3.0.0", dev: true },
        "node_modules/check/node_modules/core": { version: "2.0.0", extraneous: true },
      },
    }),
  },
  "yarn 1": {
    ...manifest,
    "yarn.lock": `# yarn lockfile v1

"web@npm:@acme/web@^1.0.0":
  version "1.2.0"
  dependencies:
    core "^1.0.0"

core@1.x, core@^1.0.0:
  version "1.0.0"
  resolved "${tarball("core", "1.0.0")}#0a1b"

check@^3.0.0:
  version "3.0.0"
  optionalDependencies:
    core ">= 2 < 3"

"core@>= 2 < 3":
  version "2.0.0"
`,
  },
  "yarn 4": {
    ...manifest,
    "yarn.lock": `__metadata:
  version: 8
"web@npm:@acme/web@^1.0.0":
  version: 1.2.0
  resolution: "@acme/web@npm:1.2.0"
  dependencies:
    core: "npm:^1.0.0"
"core@npm:1.x, core@npm:^1.0.0":
  version: 1.0.0
  resolution: "core@patch:core@npm%3A1.0.0#./fix.patch::version=1.0.0"
"check@npm:^3.0.0":
  version: 3.0.0
  resolution: "check@npm:3.0.0"
  dependencies:
    core: ^2.0.0
"core@npm:^2.0.0":
  version: 2.0.0
  resolution: "core@npm:2.0.0"
`,
  },
  "pnpm 5": {
    "pnpm-lock.yaml": `lockfileVersion: 5.4
dependencies: { web: /@acme/web/1.2.0_core@1.0.0 }
devDependencies: { check: 3.0.0 }
packages:
  /@acme/web/1.2.0_core@1.0.0: { dependencies: { core: 1.0.0 } }
  /core/1.0.0: {}
  /check/3.0.0: { dependencies: { core: 2.0.0 } }
  /core/2.0.0: {}
`,
  },
  "pnpm 6": {
    "pnpm-lock.yaml": `lockfileVersion: '6.0'
dependencies: { web: { version: /@acme/web@1.2.0(core@1.0.0) } }
devDependencies: { check: { version: 3.0.0 } }
packages:
  /@acme/web@1.2.0(core@1.0.0): { dependencies: { core: 1.0.0 } }
  /core@1.0.0: {}
  /check@3.0.0: { dependencies: { core: 2.0.0 } }
  /core@2.0.0: {}
`,
  },
  "pnpm 9": {
    "pnpm-lock.yaml": `lockfileVersion: '9.0'
importers:
  .:
    dependencies: { web: { version: '@acme/web@1.2.0(core@1.0.0)' } }
    devDependencies: { check: { version: 3.0.0 } }
packages: { '@acme/web@1.2.0': {}, core@1.0.0: {}, check@3.0.0: {}, core@2.0.0: {} }
snapshots:
  '@acme/web@1.2.0(core@1.0.0)': { dependencies: { core: 1.0.0 } }
  core@1.0.0: {}
  check@3.0.0: { dependencies: { core: 2.0.0 } }
  core@2.0.0: {}
`,
  },
  bun: {
    "bun.lock": `{
  "workspaces": { "": ${JSON.stringify(needs)}, },
  "packages": {
    "web": ["@acme/web@1.2.0", "", { "dependencies": { "core": "^1.0.0" } }, "sha512-"],
    "core": ["core@1.0.0", "", {}, "sha512-"],
    "check": ["check@3.0.0", "", { "dependencies": { "core": "^2.0.0" } }, "sha512-"],
    "check/core": ["core@2.0.0", "", {}, "sha512-"],
  }
}`,
  },
};
