# A resolver's second parameter holds the field's arguments: handlers.ts knows one by its parameters' names.
library: graphql
language: javascript
summaries:
  - { call: "graphql-tag {graphql-tag,graphql-request,@apollo/client,apollo-server}.gql", passes: nothing }
examples:
  command-injection:
    fires:
      - |-
        --- resolvers.js
        export default { Query: { ping: (_, { host }) => require("child_process").execSync("ping " + host) } };
    quiet:
      - |-
        --- resolvers.js
        export default { User: { zone: (parent, args) => require("child_process").execFileSync("date", [parent.zone]) } };
