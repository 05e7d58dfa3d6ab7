# The drivers of SQL databases. Their methods are so alike that they are known by name, and by being given SQL.
library: sql
language: javascript
sinks:
  - call: "*.{query,execute,exec,prepare,raw,unsafe}"
    when: { test: runs-sql, not: { spelled: ^child_process } }
    weakness: sql-injection
    untraced: sql
  - call: "*.{all,get,run,each,any,one,many,none,oneOrNone,manyOrNone,batch,queryAsync,executeSql}"
    when: { kind: sql }
    weakness: sql-injection
    untraced: sql
  - call: "*.{query,execute}"
    when: { of: text|sql|query|sqlText, kind: sql }
    argument: text|sql|query|sqlText
    weakness: sql-injection
sanitisers:
  - call: >-
      {sqlstring,mysql,mysql2,mysql2/promise}*.escape *.{escapeId,escapeIdentifier,escapeLiteral,quoteIdentifier}
      pg-format.{ident,literal} pg-escape.{ident,literal}
    clears: [sql-injection]
  - call: "*.escape"
    when: { spelled: "(?i)(^|[^a-z])(db|database|conn|connection|pool|sequelize|driver|sql)[^a-z]" }
    clears: [sql-injection]
  # Each value is quoted, unless its hole is %s.
  - call: >-
      pg-format pg-format.{format,withArray} pg-escape {sqlstring,mysql,mysql2,mysql2/promise}*.format
      pg-promise*.as.format
    when: { not: { any: [{ kind: input }, { text: "%s" }] } }
    clears: [sql-injection]
summaries:
  - { call: "pg-format pg-format.format", formats: true }
  - { call: "{sqlstring,mysql,mysql2,mysql2/promise}*.format", passes: all, from: 0 }
  - { call: "*.prepare", when: { kind: sql }, builtin: prepares-sql }
  - { call: "*.{query,execute,run,all,get,any,one,many,none,oneOrNone}", when: { kind: sql }, builtin: writes-row }
  - call: "*.{query,execute,all,get,any,one,many,oneOrNone}"
    when: { kind: sql, not: { test: takes-callback } }
    builtin: reads-rows
  - { call: "*.prepare().run", builtin: writes-row }
  - { call: "*.prepare().{all,get}", builtin: reads-rows }
examples:
  sql-injection:
    fires:
      - await pool.query(`SELECT * FROM users WHERE name = '${value}'`);
      - |-
        let sql = "SELECT * FROM items WHERE 1 = 1";
        if (value) sql += " AND name = '" + value + "'";
        db.prepare(sql).all();
      - pool.getConnection((error, link) => link.query('DELETE FROM t WHERE id = ' + req.params.id));
      - |-
        await clickhouse.query({ query: `SELECT * FROM events WHERE name = '${value}'` });
      - db.query(require("pg-format")("SELECT * FROM t ORDER BY %s", value));
      - db.query(require("mysql").format("SELECT * FROM t WHERE a = ? ORDER BY " + value, [1]));
    quiet:
      - await pool.query("SELECT * FROM users WHERE name = $1", [value]);
      - |-
        await pool.query({ text: "SELECT * FROM users WHERE name = $1", values: [value] });
      - await sql`SELECT * FROM users WHERE name = ${value}`;
      - db.query(`SELECT * FROM users LIMIT ${Number(value)}`);
      - |-
        const order = ['name', 'age'].includes(value) ? value : 'id';
        db.query(`SELECT * FROM users ORDER BY ${order}`);
      - db.query(`SELECT * FROM t WHERE id IN (${req.body.ids.map(() => '?').join(',')})`, req.body.ids);
      - search.query(value);
      - db.query('SELECT * FROM users WHERE name = ' + db.escape(value));
      - db.query(require("pg-format")("SELECT * FROM %I WHERE a = %L", value, value));
      - db.query(require("sqlstring").format("SELECT * FROM t WHERE a = ?", [value]));
  xss:
    fires:
      - |-
        --- app.js
        app.post("/", async (req, res) => { await db.query("INSERT INTO notes (kind, body) VALUES ($1, $2)", ["note", req.body.text]); });
        app.get("/", async (req, res) => { const { rows } = await db.query("SELECT * FROM notes"); res.send(`<p>${rows[0].body}</p>`); });
    quiet:
      - |-
        --- app.js
        app.post("/", async (req, res) => { await db.query("INSERT INTO notes (kind, body) VALUES ($1, $2)", ["note", req.body.text]); });
        app.get("/", async (req, res) => { const { rows } = await db.query("SELECT * FROM notes"); res.send(`<p>${rows[0].kind}</p>`); });
