# With Playwright, whose pages have the same methods.
library: puppeteer
language: javascript
sinks:
  - { call: "{puppeteer,playwright,@playwright}*.goto *.newPage().goto $page.goto $this.page.goto", weakness: ssrf }
  - call: "{puppeteer,playwright}*.{evaluate,evaluateHandle,waitForFunction}"
    when: { not: { kind: function } }
    weakness: code-injection
  - { call: "{puppeteer,playwright}*.{pdf,screenshot}", argument: path, weakness: path-traversal }
sources:
  - name: "{puppeteer,playwright}*.{content,title}()"
    origin: content
    many: true
    except: [ssrf, open-redirect, path-traversal, argument-injection, prototype-pollution]
examples:
  ssrf:
    fires:
      - |-
        const page = await (await require("puppeteer").launch()).newPage();
        await page.goto(value);
    quiet:
      - |-
        const page = await (await require("puppeteer").launch()).newPage();
        await page.goto("https://example.com/print/" + value);
  code-injection:
    fires:
      - |-
        const page = await (await require("playwright").chromium.launch()).newPage();
        await page.evaluate(`show("${value}")`);
    quiet:
      - |-
        const page = await (await require("playwright").chromium.launch()).newPage();
        await page.evaluate((text) => show(text), value);
  path-traversal:
    fires:
      - |-
        const page = await (await require("puppeteer").launch()).newPage();
        await page.pdf({ path: "/srv/prints/" + value });
