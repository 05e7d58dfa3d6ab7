import type { Scanner } from "../scanner.ts";
import { mayBeInfrastructure } from "./paths.ts";

export { mayBeInfrastructure };

/** Terraform, Kubernetes, Helm, Compose and Dockerfiles. */
export const scanInfrastructure: Scanner = async ({ workspace }, files) => {
  const concerned = files.filter(
    ({ path, before }) => mayBeInfrastructure(path) || mayBeInfrastructure(before?.path ?? ""),
  );
  if (concerned.length === 0) return { findings: [], unchecked: [], limited: [] };
  return (await import("./compare.ts")).compareInfrastructure(workspace, concerned);
};
