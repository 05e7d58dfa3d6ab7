import { pgTable, uuid } from "drizzle-orm/pg-core";
import type { Role } from "../../contracts/api/index.ts";
import { EMPTY_LIST, instant, json, NOW, text } from "./columns.ts";

export const tokens = pgTable("tokens", {
  id: uuid().primaryKey().defaultRandom(),
  hash: text().notNull().unique(),
  name: text().notNull(),
  role: text().$type<Role>().notNull(),
  repos: json().$type<string[]>(),
  github_login: text(),
  emails: json().$type<string[]>().notNull().default(EMPTY_LIST),
  created_by: text().notNull(),
  created_at: instant().notNull().default(NOW),
  expires_at: instant(),
  revoked_at: instant(),
});
