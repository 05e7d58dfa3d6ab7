const { writeFileSync } = require("node:fs");
const { isRipe } = require("../src/sorter.js");
const { harvest } = require("./fruit.js");

const [examples, unseen] = [harvest(120, 20_001), harvest(400, 70_001)];
const right = unseen.filter(({ ripe, ...fruit }) => isRipe(examples, fruit) === ripe);
const metrics = JSON.stringify({ accuracy: right.length / unseen.length });

if (process.env.SENTINEL_METRICS) writeFileSync(process.env.SENTINEL_METRICS, metrics);
console.log(metrics);
