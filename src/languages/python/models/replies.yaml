library: replies
language: python
# Every HTTP client's reply goes by one of two names. A service that the code chose is believed about addresses, file
# names and markup, as in a link to its next page. A page whose address came from input is believed about nothing.
sources:
  - name: "http.reply.{text,content,data,body,raw} http.reply.{json,read,iter_content,iter_lines}()"
    origin: content
    except: [ssrf, open-redirect, path-traversal, xss, argument-injection]
  - name: "http.page.{text,content,data,body,raw,headers} http.page.{json,read,iter_content,iter_lines}()"
    origin: content
examples:
  sql-injection:
    fires:
      - |-
        import requests
        for item in requests.get(FEED_URL).json()["items"]:
            cursor.execute("INSERT INTO items VALUES ('%s')" % item["title"])
    quiet:
      - |-
        import requests
        cursor.execute("INSERT INTO pings VALUES (%d)" % requests.get(FEED_URL).status_code)
  unsafe-deserialization:
    fires:
      - |-
        import pickle
        from urllib.request import urlopen
        pickle.loads(urlopen(MODEL_URL).read())
  path-traversal:
    quiet:
      - |-
        import requests
        open("/srv/" + requests.get(API_URL).json()["id"], "w")
  ssrf:
    quiet:
      - |-
        import requests
        requests.get(requests.get(API_URL).json()["next"])
