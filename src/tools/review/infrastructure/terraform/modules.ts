import { basename, dirname, join } from "node:path/posix";
import { append } from "../../../../git/folders.ts";
import { folderPath } from "../../../../git/paths.ts";
import { isForDevelopment, isTerraform, mayBeInfrastructure } from "../paths.ts";
import type { Side } from "../side.ts";
import type { Value } from "../value.ts";
import { elementsOf, evaluate, evaluateBlock, pairOf, type Scope, withNames } from "./evaluate.ts";
import type { Block, Term } from "./syntax.ts";

/** One instance of a resource, of a data source, or of a module from a registry, whose type is `module`. */
export interface Resource {
  type: string;
  /** As its own module refers to it: `aws_s3_bucket.logs`. */
  name: string;
  /** With the modules that lead to it. */
  address: string;
  body: Value;
}

/** A root module under one file of variables. */
export interface Deployment {
  folder: string;
  /** The file, unless Terraform loads it unasked. */
  variables?: string;
  forDevelopment: boolean;
  resources: Resource[];
  /** The addresses that `moved` and `removed` blocks take care of. */
  retired: string[];
}

export type Parse = (path: string, text: string) => Promise<Block | undefined>;

const MAX_MODULE_DEPTH = 8;
const MAX_STEPS = 2_000_000;
const LOCAL_SOURCE = /\bsource[ \t]{0,40}=[ \t]{0,9}"(\.\.?\/[^"\n]{0,300})"/g;
const isVariables = (path: string): boolean => /\.tfvars$/i.test(path);
const isAutomatic = (path: string): boolean => /^terraform\.tfvars$|\.auto\.tfvars$/i.test(basename(path));

/** The Terraform files of a tree, by the module that they belong to. Files of variables may lie in folders below it. */
function filesByModule({ tree }: Side): Map<string, string[]> {
  const paths = [...tree.files.keys()].filter((path) => isTerraform(path) && mayBeInfrastructure(path));
  const modules = new Map<string, string[]>();
  for (const path of paths) if (!isVariables(path)) append(modules, dirname(path), path);
  for (const path of paths.filter(isVariables)) modules.get(moduleOf(path, modules))?.push(path);
  return modules;
}

function moduleOf(path: string, modules: ReadonlyMap<string, string[]>): string {
  const folder = dirname(path);
  const above = isVariables(path) ? [folder, dirname(folder), dirname(dirname(folder))] : [];
  return above.find((each) => modules.has(each)) ?? folder;
}

/** The modules from which the changed files are deployed: their own, or those that call them. */
async function rootsOf(paths: string[], modules: Map<string, string[]>, side: Side): Promise<string[]> {
  const callers = new Map<string, string[]>();
  for (const [path, text] of await side.texts([...modules.values()].flat())) {
    if (isForDevelopment(`${dirname(path)}/`)) continue;
    for (const [, source = ""] of text.matchAll(LOCAL_SOURCE)) {
      append(callers, folderPath(join(dirname(path), source)), dirname(path));
    }
  }
  const reached = new Set(paths.map((path) => moduleOf(path, modules)));
  for (const folder of reached) for (const caller of callers.get(folder) ?? []) reached.add(caller);
  return [...reached].filter((folder) => modules.has(folder) && !callers.get(folder)?.some((each) => each !== folder));
}

function scopeOf(blocks: Block[], inputs: ReadonlyMap<string, Value>, spend: Scope["spend"]): Scope {
  const terms = new Map(
    blocks.flatMap(({ type, labels, attributes }): [string, Term][] => {
      if (type === "locals") return [...attributes].map(([name, term]) => [`local.${name}`, term]);
      const fallback = type === "variable" && attributes.get("default");
      return fallback ? [[`var.${labels[0]}`, fallback]] : [];
    }),
  );
  const values = new Map([...inputs].map(([name, value]) => [`var.${name}`, value]));
  const lookUp: Scope["lookUp"] = (kind, name) => {
    const key = `${kind}.${name}`;
    const term = terms.get(key);
    // Taken out first, so that a local which refers to itself is unknown.
    if (term && terms.delete(key) && !values.has(key)) values.set(key, evaluate(term, scope));
    return values.get(key);
  };
  const scope: Scope = { lookUp, names: new Map(), spend };
  return scope;
}

function instancesOf(block: Block, scope: Scope): Value[] {
  const [count, collection] = ["count", "for_each"].map((name) => {
    const term = block.attributes.get(name);
    return term && evaluate(term, scope);
  });
  if (count?.text === "0") return [];
  const rounds = collection && elementsOf(collection, ({ text }) => text);
  const scopes = rounds?.map(([key, value]) => withNames(scope, ["each", pairOf(key, value)])) ?? [scope];
  return scopes.map((inner) => evaluateBlock(block, inner));
}

/** Evaluates every deployment that `paths` bear on. */
export async function deploymentsOf(paths: string[], side: Side, parse: Parse): Promise<Deployment[]> {
  const modules = filesByModule(side);
  const bodiesOf = async (files: string[]): Promise<Block[]> => {
    const bodies: Block[] = [];
    for (const [path, text] of await side.texts(files)) bodies.push(...[(await parse(path, text)) ?? []].flat());
    return bodies;
  };

  async function deploy(folder: string, variables: string[], named?: string): Promise<Deployment> {
    const forDevelopment = isForDevelopment(named ?? `${folder}/`);
    const deployment: Deployment = { folder, variables: named, forDevelopment, resources: [], retired: [] };
    let steps = 0;
    const spend = (more: number): void => {
      steps += more;
      if (steps > MAX_STEPS) throw new Error(`its module takes more than ${MAX_STEPS} steps to evaluate`);
    };
    async function enter(
      module: string,
      inputs: ReadonlyMap<string, Value>,
      prefix: string,
      depth: number,
    ): Promise<void> {
      const files = (modules.get(module) ?? []).filter((path) => !isVariables(path));
      const blocks = (await bodiesOf(files)).flatMap((body) => body.blocks);
      const scope = scopeOf(blocks, inputs, spend);
      spend(blocks.length);
      for (const block of blocks) {
        const from = /^(moved|removed)$/.test(block.type) && block.attributes.get("from");
        if (from) deployment.retired.push(prefix + evaluate(from, scope).reference);
        if (!/^(resource|data|module)$/.test(block.type)) continue;
        const name = [...(block.type === "resource" ? [] : [block.type]), ...block.labels].join(".");
        const type = block.type === "module" ? "module" : (block.labels[0] ?? "");
        for (const body of instancesOf(block, scope)) {
          const source = type === "module" ? (body.fields?.get("source")?.text ?? "") : "";
          if (!source.startsWith(".")) deployment.resources.push({ type, name, address: prefix + name, body });
          else if (depth < MAX_MODULE_DEPTH) {
            await enter(folderPath(join(module, source)), body.fields ?? new Map(), `${prefix}${name}.`, depth + 1);
          }
        }
      }
    }
    const constants = scopeOf([], new Map(), spend);
    const given = (await bodiesOf(variables)).flatMap((body) => [...(evaluateBlock(body, constants).fields ?? [])]);
    await enter(folder, new Map(given), "", 0);
    return deployment;
  }

  const deployments: Deployment[] = [];
  for (const folder of await rootsOf(paths, modules, side)) {
    const variables = (modules.get(folder) ?? []).filter(isVariables);
    const automatic = variables.filter((path) => isAutomatic(path) && dirname(path) === folder);
    const named = variables.filter((path) => !automatic.includes(path));
    // Where files of variables are kept for deployments, the defaults alone are never applied.
    const choices = named.some((path) => !isForDevelopment(path)) ? named : [undefined, ...named];
    const blamed = paths.find((path) => moduleOf(path, modules) === folder) ?? paths[0] ?? folder;
    for (const choice of choices) {
      const deployment = await side.attempt(blamed, () =>
        deploy(folder, choice ? [...automatic, choice] : automatic, choice),
      );
      if (deployment) deployments.push(deployment);
    }
  }
  return deployments;
}
