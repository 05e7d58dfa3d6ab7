// The layers of docs/architecture.md, from the top. Imports point down, and folders in one row do not import each other.
const LAYERS = [
  ["cli", "api"],
  ["gateway"],
  ["addons"],
  ["local", "reporters"],
  ["db", "graph", "proof"],
  ["models", "tools"],
  ["languages"],
  ["analysis", "executors"],
  ["git", "config"],
  ["contracts"],
];
const TOOLS = ["change", "review", "testing", "context", "decision"];

const inside = (parent, folders) => `^${parent}/(${folders.join("|")})/`;
const rule = (name, comment, from, to) => ({ name, comment, from, to, severity: "error" });

const layerRules = LAYERS.flatMap((row, depth) =>
  row.map((folder) =>
    rule(
      `layer-${folder}`,
      `${folder}/ may import only the layers below it. Move what is shared down, or pass it in.`,
      { path: `^src/${folder}/` },
      { path: "^src/", pathNot: inside("src", [folder, ...LAYERS.slice(depth + 1).flat()]) },
    ),
  ),
);

export default {
  forbidden: [
    ...layerRules,
    rule("no-circle", "Files must not import each other.", {}, { circular: true }),
    rule(
      "addons-stand-alone",
      "One add-on must work without another.",
      { path: "^src/addons/([^/]+)/" },
      { path: "^src/addons/", pathNot: "^src/addons/$1/" },
    ),
    rule(
      "action-knows-contracts",
      "The Action shares only the contracts with the package.",
      { path: "^action/" },
      { path: "^src/", pathNot: "^src/contracts/" },
    ),
    rule(
      "known-folder",
      "Every source file belongs to a layer, and every tool to one of the five kinds.",
      {},
      {
        path: "^src/",
        pathNot: [
          inside(
            "src",
            LAYERS.flat().filter((folder) => folder !== "tools"),
          ),
          inside("src/tools", TOOLS),
        ],
      },
    ),
  ],
  options: {
    // TypeScript 7 has no parser that a program can call. This one reads no JSX, so the dashboard's tsconfig.json
    // keeps it to the contracts, and knip finds its circles.
    parser: "swc",
    includeOnly: "^(src|action)/",
    exclude: "node_modules",
    skipAnalysisNotInRules: true,
  },
};
