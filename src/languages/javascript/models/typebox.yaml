# TypeBox builds JSON Schema, which a route's options then hold.
library: typebox
language: javascript
aliases:
  - { name: "{@sinclair/typebox,typebox,@fastify/type-provider-typebox}.Type", as: typebox }
summaries:
  - { call: "{@sinclair/typebox,typebox}.Object", builtin: json-object }
  - { call: "{@sinclair/typebox,typebox}.{Integer,Number,Boolean,Literal,Enum}", builtin: json-narrow }
  - { call: "{@sinclair/typebox,typebox}.Union", builtin: json-union }
  - { call: "{@sinclair/typebox,typebox}.{String,Optional}", returns: 0 }
examples:
  sql-injection:
    fires:
      - |-
        --- app.js
        import { Type } from "@sinclair/typebox";
        const schema = { querystring: Type.Object({ by: Type.String() }) };
        fastify.get("/", { schema }, (request, reply) => db.query("SELECT * FROM t ORDER BY " + request.query.by));
    quiet:
      - |-
        --- app.js
        import { Type } from "@sinclair/typebox";
        const schema = { querystring: Type.Object({ size: Type.Integer() }) };
        fastify.get("/", { schema }, (request, reply) => db.query("SELECT * FROM t LIMIT " + request.query.size));
