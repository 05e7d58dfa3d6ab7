library: resty, req and other HTTP clients
language: go
aliases:
  - name: >-
      resty.{New,NewWithClient}() req.{C,NewClient,Client}()
      resty.Client().Set{Timeout,Header,Headers,RetryCount,Debug,Transport,TLSClientConfig,RedirectPolicy,BaseURL,AuthToken}()
    as: resty.Client()
  - name: >-
      resty.Client().{R,NewRequest}() req.{R,Request}()
      resty.Request().Set{Context,Header,Headers,Body,Result,Error,QueryParam,QueryParams,QueryString,FormData,PathParam,PathParams}()
      resty.Request().Set{AuthToken,BasicAuth,Cookie,Cookies,DoNotParseResponse,FileReader}()
    as: resty.Request()
  - { name: "retryablehttp.{NewClient,Client}() http.Client().StandardClient()", as: http.Client() }
  - { name: colly.NewCollector(), as: colly.Collector() }
sources:
  - name: resty.Request().{Get,Post,Execute}().{Body,String}() resty.Response().{Body,String}()
    origin: content
    except: [ssrf, open-redirect, path-traversal, argument-injection]
summaries:
  - call: >-
      resty.{Client,Request}().Set{Header,Headers,Body,QueryParam,QueryParams,QueryString,FormData,PathParam,PathParams}
      resty.{Client,Request}().Set{AuthToken,BasicAuth,Cookie,Cookies,FileReader}
    passes: nothing
  - {
      call: "goquery.NewDocumentFromReader html.{Parse,NewTokenizer} gofeed.*.{Parse,ParseString} readability.FromReader",
      passes: all,
      from: 0,
    }
sinks:
  - call: >-
      resty.Request().{Get,Post,Put,Patch,Delete,Head,Options} resty.Client().{SetBaseURL,SetHostURL,SetProxy}
      {req,grequests,retryablehttp,gorequest.New()}.{Get,Post,Put,Patch,Delete,Head} colly.Collector().Visit
      goquery.NewDocument gofeed.*.{ParseURL,ParseURLWithContext} readability.FromURL chromedp.Navigate
    weakness: ssrf
  - { call: resty.Request().Execute, argument: 1, weakness: ssrf }
  - { call: resty.Request().SetOutput, weakness: path-traversal }
  - { call: resty.Client().EnableInsecureSkipVerify, weakness: tls-unverified }
examples:
  ssrf:
    fires: ['resty.New().R().SetHeader("Accept", "text/xml").Get(value)', gofeed.NewParser().ParseURL(value)]
    quiet: ['resty.New().R().SetQueryParam("q", value).Get("https://api.example.com/search")']
  path-traversal:
    fires:
      - resty.New().R().SetOutput("/srv/" + value).Get(feed)
  tls-unverified:
    fires:
      - resty.New().EnableInsecureSkipVerify()
