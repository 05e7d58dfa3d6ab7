const express = require("express");
const { hashPassword } = require("./auth/passwords");
const { authRoutes } = require("./auth/routes");
const { catalogRoutes } = require("./catalog/routes");
const { openDatabase } = require("./database");

async function createApp(staffPassword) {
  const db = await openDatabase();
  db.query("INSERT INTO users VALUES ('staff', ?)", [hashPassword(staffPassword)]);
  const auth = authRoutes(db);
  return express().use(express.json(), auth.router, catalogRoutes(db, auth.requireStaff));
}

module.exports = { createApp };
