from app.ledger.fees import fee_cents, net_cents


def test_fee_is_a_rate_plus_a_fixed_part():
    assert fee_cents(10_000) == 320


def test_net_takes_the_fee_from_each_payment():
    assert net_cents([10_000, 1_000]) == 10_621
