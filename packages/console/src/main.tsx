import { render } from "preact";
import { App } from "./shell/app.js";
import { savedTheme } from "./state/saved.js";

document.documentElement.style.colorScheme = savedTheme.get();
render(<App />, document.body);
