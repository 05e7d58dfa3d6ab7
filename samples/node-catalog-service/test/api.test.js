const { randomUUID } = require("node:crypto");
const { once } = require("node:events");
const { createApp } = require("../src/app");

const password = randomUUID();
let server;

beforeAll(async () => {
  server = (await createApp(password)).listen(0, "127.0.0.1");
  await once(server, "listening");
}, 60_000);
afterAll(() => server.close());

function call(path, body, headers) {
  const post = {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "content-type": "application/json", ...headers },
  };
  return fetch(`http://127.0.0.1:${server.address().port}${path}`, body && post);
}

test("lists the products by name", async () => {
  const products = await (await call("/products")).json();
  expect(products.map(({ name }) => name)).toEqual(["Kettle", "Strainer", "Teapot"]);
});

test("quotes a bulk price", async () => {
  expect(await (await call("/products/2?quantity=10")).json()).toMatchObject({ price: "$182.75" });
});

test("refuses a wrong password", async () => {
  expect((await call("/login", { name: "staff", password: "wrong" })).status).toBe(401);
});

test("only staff can restock", async () => {
  expect((await call("/products/3/restock", { units: 5 })).status).toBe(401);
  const { session } = await (await call("/login", { name: "staff", password })).json();
  const reply = await call("/products/3/restock", { units: 5 }, { authorization: `Bearer ${session}` });
  expect(await reply.json()).toMatchObject({ availability: "in stock" });
});
