const { randomUUID } = require("node:crypto");
const express = require("express");
const { passwordMatches } = require("./passwords");

function authRoutes(db) {
  const router = express.Router();
  const sessions = new Set();

  router.post("/login", (req, res) => {
    const { name = "", password = "" } = req.body ?? {};
    const [user] = db.query("SELECT password_hash FROM users WHERE name = ?", [String(name)]);
    if (!user || !passwordMatches(String(password), user.password_hash)) return res.sendStatus(401);
    const session = randomUUID();
    sessions.add(`Bearer ${session}`);
    res.json({ session });
  });

  const requireStaff = (req, res, next) => (sessions.has(req.get("authorization")) ? next() : res.sendStatus(401));
  return { router, requireStaff };
}

module.exports = { authRoutes };
