import { createRoot } from "react-dom/client";
import { App } from "./app/app.tsx";
import { Report } from "./report.tsx";
import "./styles/index.css";
import { restoreTheme } from "./ui/theme.tsx";

const embedded = document.getElementById("run-document")?.textContent;

restoreTheme();
createRoot(document.getElementById("root") as HTMLElement).render(
  embedded ? <Report run={JSON.parse(embedded)} /> : <App />,
);
