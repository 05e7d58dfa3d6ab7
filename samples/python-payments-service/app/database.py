import sqlite3

SCHEMA = """
CREATE TABLE merchants (name TEXT PRIMARY KEY, password_hash TEXT NOT NULL);
CREATE TABLE payments (id INTEGER PRIMARY KEY, merchant TEXT NOT NULL, cents INTEGER NOT NULL, card TEXT NOT NULL);
"""


def open_database():
    db = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
    db.row_factory = sqlite3.Row
    db.executescript(SCHEMA)
    return db
