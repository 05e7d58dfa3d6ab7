library: browsers
language: python
sinks:
  - { call: "{playwright,pyppeteer}*.goto $*page.goto selenium.webdriver.*().get", argument: 0|url, weakness: ssrf }
  - call: "{playwright,pyppeteer}*.evaluate selenium.webdriver.*().{execute_script,execute_async_script}"
    weakness: code-injection
  - { call: "pdfkit.from_url imgkit.from_url", weakness: ssrf }
  - { call: weasyprint.HTML, argument: url|0, weakness: ssrf }
examples:
  ssrf:
    fires:
      - |-
        from playwright.sync_api import sync_playwright
        with sync_playwright() as driver:
            driver.chromium.launch().new_page().goto(value)
      - |-
        from selenium import webdriver
        webdriver.Chrome().get(value)
    quiet:
      - |-
        def search(page):
            page.goto("https://example.com/search?q=" + value)
  code-injection:
    fires:
      - |-
        from playwright.sync_api import sync_playwright
        with sync_playwright() as driver:
            driver.chromium.launch().new_page().evaluate(f"show('{value}')")
      - |-
        from selenium import webdriver
        webdriver.Chrome().execute_script("return " + value)
