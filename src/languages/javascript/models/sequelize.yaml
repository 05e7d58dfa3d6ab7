library: sequelize
language: javascript
sinks:
  - call: "{sequelize,Sequelize}*.literal *.{sequelize,Sequelize}.literal {$sequelize,$Sequelize}.literal"
    weakness: sql-injection
  - { call: "sequelize*.query", when: { not: { kind: container } }, weakness: sql-injection }
summaries:
  - { call: "sequelize*.{col,fn,where}", passes: nothing }
  # A model is known by its capital letter.
  - call: "*.{create,bulkCreate,upsert,update}"
    when: { spelled: '[ .](?!Object\.)[A-Z]\w*\.\w+$' }
    saves: { in: database, value: 0 }
  - call: "*.{findAll,findOne,findByPk,findAndCountAll}"
    when: { spelled: '[ .](?!Object\.)[A-Z]\w*\.\w+$', not: { test: takes-callback } }
    loads: { in: database }
examples:
  sql-injection:
    fires:
      - |-
        User.findAll({ order: require("sequelize").literal(value) });
      - |-
        User.findAll({ where: models.Sequelize.literal(`name = '${value}'`) });
    quiet:
      - |-
        User.findAll({ where: { name: value }, order: [[value, "ASC"]] });
  xss:
    fires:
      - |-
        --- app.js
        app.post("/", async (req, res) => { await models.Note.create({ kind: "note", body: req.body.text }); });
        app.get("/", async (req, res) => { const note = await models.Note.findByPk(1); res.send(`<p>${note.body}</p>`); });
    quiet:
      - |-
        --- app.js
        app.post("/", async (req, res) => { await models.Note.create({ kind: "note", body: req.body.text }); });
        app.get("/", async (req, res) => { const note = await models.Note.findByPk(1); res.send(`<p>${note.kind}</p>`); });
