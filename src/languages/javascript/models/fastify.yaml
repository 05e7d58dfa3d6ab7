library: fastify
language: javascript
aliases:
  - { name: "reply.{status,code,type,header,headers}()", as: reply }
  - { name: reply.raw, as: response }
sinks:
  - { call: reply.send, when: { of: receiver, marked: html }, as: page, weakness: xss }
summaries:
  - { call: "*.addHook", when: { is: [onRequest, preParsing, preValidation, preHandler] }, registers: true }
examples:
  xss:
    fires:
      - |-
        --- app.js
        app.get('/', (request, reply) => reply.type('text/html').send('<p>' + request.query.name));
    quiet:
      - |-
        --- app.js
        app.get('/', (request, reply) => reply.send('Hello ' + request.query.name));
  sql-injection:
    fires:
      - |-
        --- app.js
        fastify.get('/', async (request, reply) => db.query('SELECT * FROM t WHERE a = ' + request.query.a));
    quiet:
      - |-
        --- app.js
        const schema = { params: { properties: { id: { type: 'integer' } } } };
        fastify.get('/:id', { schema }, (request, reply) => db.query('SELECT * FROM t WHERE id = ' + request.params.id));
