# A model chooses the arguments of a tool: handlers.ts hands them to the functions that these calls register.
library: mcp
language: javascript
summaries:
  - { call: "@modelcontextprotocol/*.{tool,registerTool} {$server,$this.server}.{tool,registerTool}", registers: true }
examples:
  command-injection:
    fires:
      - |-
        --- server.js
        import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
        import { z } from "zod";
        new McpServer({}).tool("log", { branch: z.string() }, ({ branch }) => require("child_process").execSync("git log " + branch));
    quiet:
      - |-
        --- server.js
        import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
        import { z } from "zod";
        new McpServer({}).registerTool("log", { inputSchema: { count: z.number() } }, ({ count }) => require("child_process").execSync("git log -n " + count));
