library: sequelize
language: javascript
sinks:
  - call: "{sequelize,Sequelize}*.literal *.{sequelize,Sequelize}.literal {$sequelize,$Sequelize}.literal"
    weakness: sql-injection
  - { call: "sequelize*.query", when: { not: { kind: container } }, weakness: sql-injection }
summaries:
  - { call: "sequelize*.{col,fn,where}", passes: nothing }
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
