import pytest

from app.ledger.cards import is_valid, masked


@pytest.mark.parametrize(("number", "valid"), [("4242" * 4, True), ("4243" * 4, False), ("42", False), ("card", False)])
def test_checks_the_number(number, valid):
    assert is_valid(number) is valid


def test_keeps_only_the_last_four_digits():
    assert masked("4242" * 4) == "**** 4242"
