const express = require("express");
const { formatPrice, totalCents } = require("./pricing");
const { availability } = require("./stock");

function present({ id, name, cents, stock }, quantity = 1) {
  return { id, name, price: formatPrice(totalCents(cents, quantity)), availability: availability(stock) };
}

function catalogRoutes(db, requireStaff) {
  const router = express.Router();

  router.get("/products", (_req, res) => {
    res.json(db.query("SELECT * FROM products ORDER BY name").map((product) => present(product)));
  });

  router.get("/products/:id", (req, res) => {
    const [product] = db.query("SELECT * FROM products WHERE id = ?", [Number(req.params.id)]);
    if (!product) return res.status(404).json({ error: "no such product" });
    res.json(present(product, Number(req.query.quantity) || 1));
  });

  router.post("/products/:id/restock", requireStaff, (req, res) => {
    const units = req.body?.units;
    if (!Number.isInteger(units) || units < 1) return res.status(400).json({ error: "units must be 1 or more" });
    const sql = "UPDATE products SET stock = stock + ? WHERE id = ? RETURNING *";
    const [product] = db.query(sql, [units, Number(req.params.id)]);
    if (!product) return res.status(404).json({ error: "no such product" });
    res.json(present(product));
  });

  return router;
}

module.exports = { catalogRoutes };
