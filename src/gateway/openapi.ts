import type Type from "typebox";
import { VERSION } from "../config/package.ts";
import { ErrorReply } from "../contracts/api/index.ts";
import { fileRoutes } from "./dashboard/files.ts";
import type { Route } from "./route.ts";

const JSON_TYPE = "application/json";

function parameters(place: "path" | "query", object: Type.TObject | undefined): object[] {
  const required: string[] = object?.required ?? [];
  return Object.entries(object?.properties ?? {}).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
  }));
}

function operation({ summary, roles, params, query, body, reply, produces = [], status }: Route): object {
  const content = Object.fromEntries([
    ...(reply ? [[JSON_TYPE, { schema: reply }]] : []),
    ...produces.map((type) => [type, {}]),
  ]);
  return {
    summary,
    ...(roles === "public" ? { security: [] } : { description: `Roles: ${roles.join(", ")}.` }),
    parameters: [...parameters("path", params), ...parameters("query", query)],
    ...(body && { requestBody: { required: true, content: { [JSON_TYPE]: { schema: body } } } }),
    responses: {
      [status ?? 200]: { description: "Success.", content },
      default: { $ref: "#/components/responses/Error" },
    },
  };
}

/** OpenAPI 3.1 takes JSON Schema as it is, so the contracts need no translation. */
export function openApiDocument(routes: Route[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes.filter((each) => !fileRoutes.includes(each))) {
    const path = route.path.replace(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operation(route) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Sentinel gateway", version: VERSION },
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: "http", scheme: "bearer" } },
      responses: { Error: { description: "A refusal or a fault.", content: { [JSON_TYPE]: { schema: ErrorReply } } } },
    },
  };
}
