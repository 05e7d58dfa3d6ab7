const LOW_STOCK = 3;

function availability(stock) {
  if (stock === 0) return "sold out";
  return stock <= LOW_STOCK ? `only ${stock} left` : "in stock";
}

module.exports = { availability };
