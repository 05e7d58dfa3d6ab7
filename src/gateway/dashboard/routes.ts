import { API, Trends, TrendsQuery } from "../../contracts/api/index.ts";
import { readTrends } from "../../db/outcomes/trends.ts";
import { READERS, type Route, route } from "../route.ts";
import { fileRoutes } from "./files.ts";
import { oidcRoutes } from "./oidc-routes.ts";
import { sessionRoutes } from "./session-routes.ts";

const trendsRoute = route({
  method: "GET",
  path: `${API}/trends`,
  summary: "Decisions and test time by day, time to approval, and flaky tests",
  roles: READERS,
  scope: "filtered",
  query: TrendsQuery,
  reply: Trends,
  handle: ({ query, identity }, { db }) => readTrends(db, query, identity.repos),
});

export const dashboardRoutes: Route[] = [trendsRoute, ...sessionRoutes, ...oidcRoutes, ...fileRoutes];
