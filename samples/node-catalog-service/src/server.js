const { createApp } = require("./app");

if (!process.env.STAFF_PASSWORD) throw new Error("Set STAFF_PASSWORD.");
createApp(process.env.STAFF_PASSWORD).then((app) => app.listen(process.env.PORT ?? 3000, "127.0.0.1"));
