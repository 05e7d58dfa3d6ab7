# With Joi and Yup. A schema is a value that parsing goes through: free text stays input, and anything narrower does not.
library: zod
language: javascript
summaries:
  - call: "{zod,joi,@hapi/joi,yup}*.{object,strictObject,extend,safeExtend,merge,keys,append,shape}"
    builtin: schema-object
  - { call: zod*.looseObject, builtin: schema-loose-object }
  - call: "{zod,joi,@hapi/joi,yup}*.{passthrough,loose,catchall,unknown}"
    when: { of: receiver, kind: container, not: { is: [false] } }
    builtin: schema-loosened
  - { call: "{zod,joi,@hapi/joi,yup}*.{array,items,of,set}", builtin: schema-array }
  - { call: "zod*.{union,discriminatedUnion,xor} {joi,@hapi/joi}*.{alternatives,alt,try}", builtin: schema-union }
  - { call: zod*.or, builtin: schema-or }
  - { call: zod*.intersection, builtin: schema-intersection }
  - { call: zod*.and, builtin: schema-and }
  - { call: "zod*.{record,partialRecord,map}", builtin: schema-record }
  - { call: "{zod,yup}*.tuple", builtin: schema-tuple }
  - { call: "{zod,zod/v3,zod/v4,zod/mini}{,.z}.{optional,nullable,nullish,readonly}", returns: 0 }
  - { call: "{zod,yup}*.lazy", calls: { function: 0 } }
  - call: >-
      {zod,joi,@hapi/joi,yup}*.{strict,strip,partial,deepPartial,pick,omit,unknown,noUnknown,min,max,trim,unique}
      {zod,joi,@hapi/joi,yup}*.{optional,nullable,nullish,nonempty,default,prefault,catch,required,defined,allow,empty}
      {zod,joi,@hapi/joi,yup}*.{describe,description,meta,openapi,label,messages,message,error,brand,readonly,unwrap}
      {zod,joi,@hapi/joi,yup}*.{toLowerCase,toUpperCase,lowercase,uppercase,startsWith,endsWith,includes}
      {joi,@hapi/joi,yup}*.{with,without,or,and,xor,options,test,notRequired}
    when: { of: receiver, kind: container }
    returns: receiver
  - { call: "{zod,zod/v4,zod.z,zod/v4.z}.transform", builtin: schema-bare-transform }
  - call: "{zod,joi,@hapi/joi,yup}*.{regex,pattern,matches}"
    when: { not: { of: receiver.shape, kind: given } }
    builtin: schema-pattern
  - { call: zod*.refine, builtin: schema-refine }
  - { call: zod*.superRefine, builtin: schema-super-refine }
  - { call: zod*.transform, builtin: schema-transform }
  - { call: zod*.pipe, builtin: schema-pipe }
  - { call: zod*.preprocess, builtin: schema-preprocess }
  - { call: "zod.context.{addIssue,issues.push}", exits: true }
  - call: "{zod,joi,@hapi/joi,yup}*.{parse,parseAsync,validateAsync,validateSync} yup*.validate"
    builtin: schema-parse
  - { call: "zod*.{safeParse,safeParseAsync} {joi,@hapi/joi}*.validate", builtin: schema-outcome }
examples:
  sql-injection:
    fires:
      - |-
        const { name } = require('zod').z.object({ name: require('zod').z.string().min(1) }).parse(req.body);
        db.query(`SELECT * FROM t WHERE name = '${name}'`);
    quiet:
      - |-
        const { z } = require('zod');
        const { sort } = z.object({ sort: z.enum(['a', 'b']) }).parse(req.query);
        db.query(`SELECT * FROM t ORDER BY ${sort}`);
