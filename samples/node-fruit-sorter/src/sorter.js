const { distance } = require("./distance.js");

const NEIGHBOURS = 1;

/** Whether most of the examples nearest to `fruit` are ripe. */
function isRipe(examples, fruit) {
  const nearest = examples
    .map((example) => ({ ripe: example.ripe, away: distance(example, fruit) }))
    .sort((a, b) => a.away - b.away)
    .slice(0, NEIGHBOURS);
  return nearest.filter(({ ripe }) => ripe).length * 2 > nearest.length;
}

module.exports = { isRipe };
