from flask import Blueprint, abort, current_app, request, session
from werkzeug.security import check_password_hash

blueprint = Blueprint("auth", __name__)


@blueprint.post("/login")
def login():
    name = request.form["name"]
    row = current_app.db.execute("SELECT password_hash FROM merchants WHERE name = ?", (name,)).fetchone()
    if row is None or not check_password_hash(row["password_hash"], request.form["password"]):
        abort(401)
    session["merchant"] = name
    return "", 204
