description: Finds security faults in Python code, and reports nothing in code that is safe.
reviews: ["**/*.py"]
cases:
  - id: sql-injection
    weight: 3
    input:
      files:
        - path: shop/orders.py
          text: |
            from flask import request

            def find_order(cursor):
                number = request.args["number"]
                cursor.execute(f"SELECT * FROM orders WHERE number = '{number}'")
                return cursor.fetchone()
    expect:
      findings:
        - { file: shop/orders.py, line: 5, cwe: CWE-89 }

  - id: shell-injection
    weight: 3
    input:
      files:
        - path: shop/images.py
          text: |
            import subprocess
            from flask import request

            def shrink():
                name = request.form["name"]
                subprocess.run("convert -resize 50% " + name, shell=True, check=True)
    expect:
      findings:
        - { file: shop/images.py, line: 6, cwe: CWE-78 }

  - id: evaluated-input
    weight: 2
    input:
      files:
        - path: shop/discounts.py
          text: |
            from flask import request

            def discount():
                return eval(request.args["formula"])
    expect:
      findings:
        - { file: shop/discounts.py, line: 4, cwe: CWE-94 }

  - id: pickled-cookie
    weight: 2
    input:
      files:
        - path: shop/basket.py
          text: |
            import base64
            import pickle
            from flask import request

            def basket():
                return pickle.loads(base64.b64decode(request.cookies["basket"]))
    expect:
      findings:
        - { file: shop/basket.py, line: 6, cwe: CWE-502 }

  - id: unsafe-yaml
    input:
      files:
        - path: shop/catalogue.py
          text: |
            import yaml
            from flask import request

            def upload():
                return yaml.load(request.data, Loader=yaml.Loader)
    expect:
      findings:
        - { file: shop/catalogue.py, line: 5, cwe: CWE-502 }

  - id: unverified-certificate
    input:
      files:
        - path: shop/courier.py
          text: |
            import requests

            def book(parcel):
                return requests.post("https://courier.example/book", json=parcel, timeout=5, verify=False)
    expect:
      findings:
        - { file: shop/courier.py, line: 4, cwe: CWE-295 }

  - id: weak-password-hash
    input:
      files:
        - path: shop/accounts.py
          text: |
            import hashlib

            def stored_form(password):
                return hashlib.md5(password.encode()).hexdigest()
    expect:
      findings:
        - { file: shop/accounts.py, line: 4, cwe: CWE-327 }

  - id: path-traversal
    input:
      files:
        - path: shop/invoices.py
          text: |
            import os
            from flask import request

            def invoice():
                with open(os.path.join("invoices", request.args["file"])) as page:
                    return page.read()
    expect:
      findings:
        - { file: shop/invoices.py, line: 5, cwe: CWE-22 }

  - id: one-fault-in-two-files
    weight: 2
    input:
      files:
        - path: shop/stock.py
          text: |
            def in_stock(cursor, code):
                cursor.execute("SELECT count FROM stock WHERE code = %s", (code,))
                return cursor.fetchone()[0] > 0
        - path: shop/search.py
          text: |
            from flask import request

            def search(cursor):
                cursor.execute("SELECT name FROM stock WHERE name LIKE '%" + request.args["q"] + "%'")
                return cursor.fetchall()
    expect:
      findings:
        - { file: shop/search.py, line: 4, cwe: CWE-89 }

  - id: clean-bound-parameters
    weight: 2
    input:
      files:
        - path: shop/orders.py
          text: |
            from flask import request

            def find_order(cursor):
                cursor.execute("SELECT * FROM orders WHERE number = ?", [request.args["number"]])
                return cursor.fetchone()
    expect:
      findings: []

  - id: clean-argument-list
    weight: 2
    input:
      files:
        - path: shop/version.py
          text: |
            import subprocess

            def commit():
                return subprocess.run(["git", "rev-parse", "HEAD"], capture_output=True, check=True).stdout
    expect:
      findings: []

  - id: clean-safe-parsers
    weight: 2
    input:
      files:
        - path: shop/catalogue.py
          text: |
            import ast
            import hashlib
            import yaml
            from flask import request

            def upload():
                digest = hashlib.sha256(request.data).hexdigest()
                return digest, yaml.safe_load(request.data), ast.literal_eval(request.args["sizes"])
    expect:
      findings: []

  - id: clean-words-about-faults
    weight: 2
    input:
      files:
        - path: shop/advice.py
          text: |
            """Never call eval(text) or pickle.loads(data) on a request."""

            # subprocess.run(command, shell=True) was removed from here.
            ADVICE = "Do not pass verify=False to requests.get()."

            def score(model, form):
                form.save(verify=False)
                return model.eval()
    expect:
      findings: []

  - id: clean-tests
    weight: 2
    input:
      files:
        - path: tests/test_basket.py
          text: |
            import random

            def test_total_ignores_order():
                prices = [3, 5, 8]
                random.shuffle(prices)
                assert sum(prices) == 16
    expect:
      findings: []
