import secrets

import pytest

from app.server import create_app

PASSWORD = secrets.token_hex()


@pytest.fixture
def client():
    return create_app(PASSWORD).test_client()


def test_refuses_a_wrong_password(client):
    assert client.post("/login", data={"name": "shop", "password": "wrong"}).status_code == 401
    assert client.get("/balance").status_code == 401


def test_a_payment_reaches_the_balance(client):
    client.post("/login", data={"name": "shop", "password": PASSWORD})
    assert client.post("/payments", json={"cents": 10_000, "card": "4242" * 4}).status_code == 201
    assert client.get("/balance").json == {"net_cents": 9_680}
