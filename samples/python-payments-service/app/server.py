import os
import secrets

from flask import Flask
from werkzeug.security import generate_password_hash

from app.auth.routes import blueprint as auth
from app.database import open_database
from app.ledger.routes import blueprint as ledger


def create_app(merchant_password=None):
    app = Flask(__name__)
    app.secret_key = secrets.token_hex()
    app.db = open_database()
    password_hash = generate_password_hash(merchant_password or os.environ["MERCHANT_PASSWORD"])
    app.db.execute("INSERT INTO merchants VALUES ('shop', ?)", (password_hash,))
    app.register_blueprint(auth)
    app.register_blueprint(ledger)
    return app
