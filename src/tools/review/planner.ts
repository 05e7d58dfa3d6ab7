import { basename, dirname } from "node:path/posix";
import type { ChangedFile, ChangeProfile, FileRole } from "../../contracts/change/change-profile.ts";
import type { Payload } from "../../contracts/common/envelope.ts";
import { listed } from "../../contracts/common/wording.ts";
import type { ReviewPlan, Shard } from "../../contracts/review/review.ts";
import type { ToolContext } from "../change/workspace.ts";
import { exclusionsOf } from "./exclusions.ts";

/** Files that stay together: a module and its tests. */
interface Unit {
  home: string;
  files: string[];
  weight: number;
}

interface Group {
  label: string;
  units: Unit[];
  weight: number;
}

const HOTSPOT_ROLES = new Set<FileRole>(["code", "test", "config", "manifest"]);

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

/** `test_cart.py`, `cart.test.ts`, `CartTest.java` and `cart.py` all give `cart`. */
function subjectOf(path: string): string {
  const [stem = ""] = basename(path).split(".");
  return stem.replace(/^test_|[_-](test|spec)$|Tests?$/, "").toLowerCase();
}

function unitsOf(files: ChangedFile[], weightOf: (file: ChangedFile) => number): Unit[] {
  const modules = new Map<string, string[]>();
  for (const { path } of files.filter((file) => file.role === "code")) {
    const namesakes = modules.get(subjectOf(path)) ?? [];
    modules.set(subjectOf(path), namesakes);
    namesakes.push(path);
  }
  const units = new Map<string, Unit>();
  for (const file of files) {
    const subjects = file.role === "test" ? modules.get(subjectOf(file.path)) : undefined;
    const home = (subjects?.length === 1 && subjects[0]) || file.path;
    const unit = units.get(home) ?? { home, files: [], weight: 0 };
    units.set(home, unit);
    unit.files.push(file.path);
    unit.weight += weightOf(file);
  }
  return [...units.values()];
}

/** Keeps a folder whole unless it is heavier than `limit`. */
function groupsOf(units: Unit[], limit: number, depth = 1): Group[] {
  const groups = new Map<string, Group>();
  for (const unit of units) {
    const label = unit.home.split("/", depth).join("/");
    const group = groups.get(label) ?? { label, units: [], weight: 0 };
    groups.set(label, group);
    group.units.push(unit);
    group.weight += unit.weight;
  }
  return [...groups.values()].flatMap((group) =>
    group.weight > limit && group.units.length > 1 ? groupsOf(group.units, limit, depth + 1) : [group],
  );
}

function shardOf(groups: Group[], index: number): Shard {
  const folderOf = ({ label, units }: Group): string => (label === units[0]?.home ? dirname(label) : label);
  const folders = [...new Set(groups.map(folderOf))].map((folder) => (folder === "." ? "top level" : folder));
  return {
    shard: index + 1,
    label: listed(folders),
    files: groups.flatMap((group) => group.units.flatMap((unit) => unit.files)).sort(),
    hotspot_weight: sum(groups.map((group) => group.weight)),
  };
}

/** The heaviest group goes first, each to the lightest shard. */
function balance(groups: Group[], count: number): Shard[] {
  const bins = Array.from({ length: count }, () => ({ groups: [] as Group[], weight: 0 }));
  for (const group of groups.toSorted((a, b) => b.weight - a.weight)) {
    const lightest = bins.reduce((a, b) => (b.weight < a.weight ? b : a));
    lightest.groups.push(group);
    lightest.weight += group.weight;
  }
  return bins.filter((bin) => bin.groups.length > 0).map((bin, index) => shardOf(bin.groups, index));
}

/** Puts each changed file in exactly one shard. An excluded or generated file weighs nothing, but has its shard. */
export function planReview(
  { inputs }: Pick<ToolContext, "inputs">,
  { files }: Pick<ChangeProfile, "files">,
): Payload<ReviewPlan> {
  const { review_budget_lines: budget, max_review_shards: maxShards, exclude_globs } = inputs.settings;
  const exclusions = exclusionsOf(exclude_globs);
  const scanned = new Set(files.filter(({ path, old_path }) => ![path, old_path ?? path].every(exclusions.path)));
  const weightOf = (file: ChangedFile): number =>
    scanned.has(file) && HOTSPOT_ROLES.has(file.role) ? file.loc_added : 0;

  const hotspotLines = sum(files.map(weightOf));
  const wanted = Math.min(Math.max(Math.ceil(hotspotLines / budget), 1), maxShards);
  const shards = balance(groupsOf(unitsOf(files, weightOf), hotspotLines / wanted), wanted);
  return {
    mode: inputs.mode === "audit" ? "audit" : "pr",
    budget_lines: budget,
    shards,
    metrics: {
      files_scanned: scanned.size,
      excluded_files: files.length - scanned.size,
      added_lines: sum(files.map((file) => file.loc_added)),
      hotspot_lines: hotspotLines,
      shard_count: shards.length,
      basis: `${hotspotLines} added lines of code, tests and configuration, at ${budget} a reviewer, up to ${maxShards}`,
    },
  };
}
