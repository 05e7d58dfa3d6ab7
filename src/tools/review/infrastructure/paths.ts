import { basename } from "node:path/posix";
import { isTestPath, roleOf } from "../../../languages/roles.ts";

export const isTerraform = (path: string): boolean => /\.(tf|tofu|tfvars)$/i.test(path);

export const isDockerfile = (path: string): boolean =>
  /(^|[._-])(docker|container)file([._-]|$)/i.test(basename(path)) &&
  !/\.(md|rst|txt|html|json|ya?ml|[cm]?[jt]sx?|py|go|java|rb|rs|snap|dockerignore)$/i.test(path);

/** Only its text tells whether such a file is a manifest, a policy or something else. */
const isData = (path: string): boolean =>
  /\.(ya?ml|json)(\.(tpl|tmpl|tftpl|gotmpl))?$|\.tftpl$/i.test(path) &&
  !/^\.github\//.test(path) &&
  !["lockfile", "manifest"].includes(roleOf(path));

export const mayBeInfrastructure = (path: string): boolean =>
  (isTerraform(path) || isDockerfile(path) || isData(path)) && !/(^|\/)(node_modules|vendor|\.terraform)\//.test(path);

/** The word ends a name, or a stage's name goes on with a place: `dev-us-east-1`. `dev-portal` is a product. */
const words = (list: string): RegExp =>
  new RegExp(
    `(^|[/._-])(${list.replaceAll(" ", "|")})\\d?([/.]|$|[_-](us|eu|ap|env|cluster|stack|setup|values|compose|docker))`,
    "i",
  );

const SHOWN = words("examples? samples? demos? docs? documentation tutorials? fixtures? devcontainer");
const PRODUCTION = /(^|[/._-])(prod|production|prd|live|staging)\d?([/._-]|$)/i;
const DEVELOPMENT = words(
  "dev devel develop development localdev devenv local tests? testing e2e debug hack benchmarks? minikube localstack (env|envs|environments|accounts|overlays)/sandbox sandbox.tfvars",
);
/** After such a file's own name, the stage may stand anywhere: `compose-dev-mysql.yml`. */
const FOR_DEVELOPMENT =
  /(compose|dockerfile|values)([._-][\w.-]{0,40})?[._-](dev|development|local|test|e2e|debug)[_-][^/]{0,99}$/i;
/** In the cloud, the roles and machines of CI are as real as any. */
const CONTAINERS_FOR_DEVELOPMENT = words("ci circleci gitpod cypress contrib compose.override");

export const namesProduction = (name: string): boolean => PRODUCTION.test(name);
export const namesDevelopment = (name: string): boolean =>
  (DEVELOPMENT.test(name) || FOR_DEVELOPMENT.test(name)) && !PRODUCTION.test(name);

/** Told from the path alone. A file that leaves such a path is reviewed as new. */
export const isForDevelopment = (path: string): boolean =>
  isTestPath(path) || SHOWN.test(path) || namesDevelopment(path);

export const holdsDevelopmentContainers = (path: string): boolean =>
  isForDevelopment(path) || (CONTAINERS_FOR_DEVELOPMENT.test(path) && !PRODUCTION.test(path));
