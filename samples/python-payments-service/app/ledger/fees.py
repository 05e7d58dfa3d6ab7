RATE = 0.029
FIXED_CENTS = 30


def fee_cents(cents):
    return round(cents * RATE) + FIXED_CENTS


def net_cents(amounts):
    return sum(cents - fee_cents(cents) for cents in amounts)
