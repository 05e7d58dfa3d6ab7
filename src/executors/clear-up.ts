// The program that the watchdog runs when Sentinel was killed: it ends the jobs, then removes their folders.
import { endJobsOf } from "../git/temporary/leftovers.ts";
import { removeFolder } from "../git/temporary/removal.ts";
import { killTree } from "./process.ts";

const [mark = "", list = "[]"] = process.argv.slice(2);
const left: (number | string)[] = JSON.parse(list);

for (const group of left) if (typeof group === "number") killTree(group);
await endJobsOf(mark);
for (const folder of left) if (typeof folder === "string") await removeFolder(folder);
