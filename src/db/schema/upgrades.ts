import { pgTable } from "drizzle-orm/pg-core";
import { text } from "./columns.ts";

/** Changes to stored data that SQL cannot make. A migration adds the name, and it is removed once the work is done. */
export const pendingUpgrades = pgTable("pending_upgrades", { name: text().primaryKey() });
