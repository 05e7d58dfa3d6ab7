import type { Identity } from "../../contracts/api.ts";
import { InputError } from "../../contracts/errors.ts";
import { storedName } from "../../db/filters.ts";
import { repositoryNamesAt } from "../../db/repositories.ts";
import { ApiError } from "../api-error.ts";
import { maySee } from "../auth/access.ts";
import type { Gateway } from "../gateway.ts";
import { type Location, locationKey, parseLocation } from "./location.ts";

export function isSamePlace(url: string, other: string): boolean {
  return locationKey(parseLocation(url)) === locationKey(parseLocation(other));
}

/** Scope goes by name and git by URL, so a caller must not pair a name that it may use with another's URL. */
export async function checkNameFits(
  gateway: Gateway,
  name: string,
  location: Location,
  caller: Identity,
): Promise<void> {
  const slug = gateway.outbound.github?.slugOf(location.url);
  if (slug && storedName(slug) !== name) throw new InputError(`repo.name must be ${slug}, as in repo.url.`);
  if (caller.repos === null) return;

  const owners = await repositoryNamesAt(gateway.db, location.url);
  const plausible = location.protocol === "file" || locationKey(location).endsWith(`/${name}`);
  if (owners.length > 0 ? owners.some((owner) => maySee(caller, owner)) : plausible) return;
  throw new ApiError(403, "out_of_scope", "repo.url is not a repository that your token covers.");
}
