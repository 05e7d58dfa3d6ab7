# Packages that run text as a program, in a sandbox that is known to leak or in none.
library: evaluators
language: javascript
sinks:
  - { call: "vm2.*().run mathjs.eval notevil safe-eval safer-eval node-eval", weakness: code-injection }
  - { call: "*.{runPython,runPythonAsync} python-shell.PythonShell.runString", weakness: code-injection }
examples:
  code-injection:
    fires:
      - new (require("vm2").NodeVM)().run(value);
      - await pyodide.runPythonAsync(`print(${value})`);
    quiet:
      - |-
        await pyodide.runPythonAsync("print(name)", { globals: value });
