import type { Identity } from "../../contracts/api/index.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { storedName } from "../../db/connection/filters.ts";
import { repositoryNamesAt } from "../../db/repositories/repositories.ts";
import { ApiError } from "../api-error.ts";
import { maySee } from "../auth/access.ts";
import type { Gateway } from "../gateway.ts";
import { locationKey, parseLocation } from "./location.ts";

export function isSamePlace(url: string, other: string): boolean {
  return locationKey(parseLocation(url)) === locationKey(parseLocation(other));
}

/** Checks the allow-list too. Scope goes by name and git by URL, so a name must not be paired with another's URL. */
export async function checkRepository(gateway: Gateway, name: string, url: string, caller: Identity): Promise<void> {
  const location = gateway.config.allows(url);
  const slug = gateway.outbound.github?.slugOf(url);
  if (slug && storedName(slug) !== name) throw new InputError(`repo.name must be ${slug}, as in repo.url.`);
  if (caller.repos === null) return;

  const owners = await repositoryNamesAt(gateway.db, location.url);
  const plausible = location.protocol === "file" || locationKey(location).endsWith(`/${name}`);
  if (owners.length > 0 ? owners.some((owner) => maySee(caller, owner)) : plausible) return;
  throw new ApiError(403, "out_of_scope", "repo.url is not a repository that your token covers.");
}
