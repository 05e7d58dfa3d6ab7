const BULK_QUANTITY = 10;
const BULK_DISCOUNT = 0.15;

function totalCents(unitCents, quantity) {
  const discount = quantity >= BULK_QUANTITY ? BULK_DISCOUNT : 0;
  return Math.round(unitCents * quantity * (1 - discount));
}

function formatPrice(cents) {
  return `$${(cents / 100).toFixed(2)}`;
}

module.exports = { formatPrice, totalCents };
