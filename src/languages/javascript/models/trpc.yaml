# A procedure is known by its name, since its builder usually comes from another file.
library: trpc
language: javascript
sources:
  - { name: procedure.input }
parameters:
  - { registered_by: "*.{query,mutation,subscription}", position: 0, is: procedure }
summaries:
  - { call: "*.input", when: { spelled: (?i)procedure }, builtin: procedure-input }
  - { call: "*.{use,output,meta}", when: { spelled: (?i)procedure, of: receiver, kind: container }, returns: receiver }
  - { call: "*.{query,mutation,subscription}", when: { spelled: (?i)procedure, kind: function }, registers: true }
examples:
  sql-injection:
    fires:
      - |-
        --- router.ts
        import { z } from "zod";
        export const list = publicProcedure.input(z.object({ by: z.string() })).query(({ input }) => db.query("SELECT * FROM t ORDER BY " + input.by));
    quiet:
      - |-
        --- router.ts
        import { z } from "zod";
        export const list = publicProcedure.input(z.object({ by: z.enum(["a"]) })).use(audit).query(({ input }) => db.query("SELECT * FROM t ORDER BY " + input.by));
