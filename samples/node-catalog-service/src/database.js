const initSqlJs = require("sql.js");

const SCHEMA = `
  CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT NOT NULL, cents INTEGER NOT NULL, stock INTEGER NOT NULL);
  CREATE TABLE users (name TEXT PRIMARY KEY, password_hash TEXT NOT NULL);
  INSERT INTO products (name, cents, stock) VALUES ('Kettle', 3499, 12), ('Teapot', 2150, 2), ('Strainer', 495, 0);
`;

async function openDatabase() {
  const sqlite = new (await initSqlJs()).Database();
  sqlite.run(SCHEMA);
  return {
    query(sql, parameters = []) {
      const statement = sqlite.prepare(sql, parameters);
      const rows = [];
      while (statement.step()) rows.push(statement.getAsObject());
      statement.free();
      return rows;
    },
  };
}

module.exports = { openDatabase };
