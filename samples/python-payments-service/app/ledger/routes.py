from flask import Blueprint, abort, current_app, request, session

from app.ledger import cards, fees

blueprint = Blueprint("ledger", __name__)


@blueprint.before_request
def require_merchant():
    if "merchant" not in session:
        abort(401)


@blueprint.post("/payments")
def record_payment():
    cents, card = request.json.get("cents"), str(request.json.get("card"))
    if not isinstance(cents, int) or cents < 1 or not cards.is_valid(card):
        abort(400)
    current_app.db.execute(
        "INSERT INTO payments (merchant, cents, card) VALUES (?, ?, ?)",
        (session["merchant"], cents, cards.masked(card)),
    )
    return {"fee_cents": fees.fee_cents(cents)}, 201


@blueprint.get("/balance")
def balance():
    rows = current_app.db.execute("SELECT cents FROM payments WHERE merchant = ?", (session["merchant"],))
    return {"net_cents": fees.net_cents(row["cents"] for row in rows)}
