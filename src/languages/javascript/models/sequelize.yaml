library: sequelize
language: javascript
sinks:
  - call: "{sequelize,Sequelize}*.literal *.{sequelize,Sequelize}.literal {$sequelize,$Sequelize}.literal"
    weakness: sql-injection
  - { call: "sequelize*.query", when: { not: { kind: container } }, weakness: sql-injection }
  # A function's name, a type and an operator are written as they are given.
  - { call: "{sequelize,Sequelize}*.fn *.{sequelize,Sequelize}.fn {$sequelize,$Sequelize}.fn", weakness: sql-injection }
  - { call: "{sequelize,Sequelize}*.cast *.{sequelize,Sequelize}.cast", argument: 1, weakness: sql-injection }
  - {
      call: "sequelize.where sequelize.Sequelize{,()}.where",
      when: { arguments: 3 },
      argument: 1,
      weakness: sql-injection,
    }
  - { call: "@sequelize/core.{literal,sql.literal}", weakness: sql-injection }
  - { call: "*.{db,database,models}.literal {$db,$database,$models}.literal", weakness: sql-injection }
summaries:
  - { call: "sequelize*.{col,fn,where,cast} @sequelize/core.sql", passes: nothing }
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
      - |-
        const { col, fn } = require("sequelize");
        Sale.findAll({ attributes: [[fn(value, col("total")), "result"]] });
      - |-
        const { col, where } = require("sequelize");
        Sale.findAll({ where: where(col("total"), value, 10) });
    quiet:
      - |-
        const { col, fn, where } = require("sequelize");
        User.findAll({ where: where(fn("lower", col("name")), "=", fn("lower", value)) });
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
