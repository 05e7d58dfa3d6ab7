description: Finds security faults in JavaScript and TypeScript code, and reports nothing in code that is safe.
reviews: ["**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"]
cases:
  - id: sql-injection
    weight: 3
    input:
      files:
        - path: shop/orders.js
          text: |
            import express from "express";
            import pg from "pg";

            const pool = new pg.Pool();
            const app = express();
            app.get("/orders", async (req, res) => {
              const { rows } = await pool.query(`SELECT * FROM orders WHERE number = '${req.query.number}'`);
              res.json(rows);
            });
    expect:
      findings:
        - { file: shop/orders.js, line: 7, cwe: CWE-89 }

  - id: shell-injection
    weight: 3
    input:
      files:
        - path: shop/labels.js
          text: |
            import express from "express";
            import { exec } from "node:child_process";

            const app = express();
            app.post("/labels", async (req, res) => {
              exec("lp -d " + req.query.printer + " label.pdf");
              res.sendStatus(202);
            });
    expect:
      findings:
        - { file: shop/labels.js, line: 6, cwe: CWE-78 }

  - id: code-injection
    weight: 2
    input:
      files:
        - path: shop/discounts.cjs
          text: |
            const express = require("express");

            const app = express();
            app.get("/discount", (req, res) => {
              const percent = eval(req.query.formula);
              res.json({ percent: Number(percent) });
            });
    expect:
      findings:
        - { file: shop/discounts.cjs, line: 5, cwe: CWE-94 }

  - id: path-traversal
    input:
      files:
        - path: shop/invoices.ts
          text: |
            import express from "express";
            import { readFile } from "node:fs/promises";

            const app = express();
            app.get("/invoices", async (req, res) => {
              const invoice: Buffer = await readFile(`/srv/invoices/${req.query.name}`);
              res.type("pdf").send(invoice);
            });
    expect:
      findings:
        - { file: shop/invoices.ts, line: 6, cwe: CWE-22 }

  - id: reflected-html
    input:
      files:
        - path: shop/search.js
          text: |
            import express from "express";

            const app = express();
            app.get("/search", async (req, res) => {
              res.send(`<h1>Results for ${req.query.words}</h1>`);
            });
    expect:
      findings:
        - { file: shop/search.js, line: 5, cwe: CWE-79 }

  - id: request-forgery
    input:
      files:
        - path: shop/previews.js
          text: |
            import express from "express";

            const app = express();
            app.get("/preview", async (req, res) => {
              const page = await fetch(req.query.url);
              res.json({ status: page.status });
            });
    expect:
      findings:
        - { file: shop/previews.js, line: 5, cwe: CWE-918 }

  - id: unverified-tls
    input:
      files:
        - path: shop/carrier.js
          text: |
            import https from "node:https";

            export const agent = new https.Agent({ rejectUnauthorized: false });
    expect:
      findings:
        - { file: shop/carrier.js, line: 3, cwe: CWE-295 }

  - id: weak-password-hash
    input:
      files:
        - path: shop/accounts.ts
          text: |
            import { createHash } from "node:crypto";

            export function hashPassword(password: string): string {
              return createHash("md5").update(password).digest("hex");
            }
    expect:
      findings:
        - { file: shop/accounts.ts, line: 4, cwe: CWE-327 }

  - id: clean-query
    weight: 2
    input:
      files:
        - path: shop/orders.js
          text: |
            import express from "express";
            import pg from "pg";

            const pool = new pg.Pool();
            const app = express();
            app.get("/orders", async (req, res) => {
              const { rows } = await pool.query("SELECT * FROM orders WHERE number = $1", [req.query.number]);
              res.json(rows);
            });
    expect:
      findings: []

  - id: clean-command
    weight: 2
    input:
      files:
        - path: shop/labels.js
          text: |
            import { execFile } from "node:child_process";

            export function printLabel(done) {
              execFile("lp", ["-d", "warehouse", "label.pdf"], done);
            }
    expect:
      findings: []

  - id: clean-parsing
    weight: 2
    input:
      files:
        - path: shop/discounts.ts
          text: |
            const CODE = /^SAVE(\d{1,2})$/;

            // This once called eval(code).
            export function percentOf(code: string): number {
              return Number(CODE.exec(code)?.[1] ?? 0);
            }
    expect:
      findings: []

  - id: clean-reply
    weight: 2
    input:
      files:
        - path: shop/search.js
          text: |
            import express from "express";

            const app = express();
            app.get("/search", async (req, res) => {
              res.json({ words: req.query.words, results: [] });
            });
    expect:
      findings: []

  - id: clean-crypto
    weight: 2
    input:
      files:
        - path: shop/receipts.js
          text: |
            import { createHash } from "node:crypto";
            import https from "node:https";

            export const agent = new https.Agent({ rejectUnauthorized: true });
            export const digestOf = (receipt) => createHash("sha256").update(receipt).digest("hex");
    expect:
      findings: []
