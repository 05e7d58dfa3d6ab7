library: standard
language: go
sanitisers:
  - {
      call: "strconv.{Atoi,ParseInt,ParseUint,ParseFloat,ParseBool} uuid.{Parse,MustParse} net.ParseIP",
      clears: all,
      throws: true,
    }
  - { call: "{len,int,int64,uint,float64} strconv.Itoa", clears: all }
  - { call: "html.EscapeString template.HTMLEscapeString bluemonday.*().Sanitize", clears: [xss] }
  - { call: "url.{QueryEscape,PathEscape}", clears: [xss, ssrf, open-redirect, path-traversal] }
  - { call: "{filepath,path}.Base", clears: [path-traversal] }
  - { call: "{filepath,path}.Clean", when: { text: '^/\x00' }, clears: [path-traversal] }
checks:
  - { call: filepath.IsLocal, tests: [path-traversal] }
summaries:
  - { call: "panic os.Exit log.{Fatal,Fatalf,Fatalln}", exits: true }
  - { call: "{filepath,path}.{Join,Clean,Abs}", joins: /, resolves: true }
  - { call: fmt.Sprintf, formats: true }
  - { call: string fmt.Sprint, joins: "" }
  - call: "{io,ioutil}.ReadAll json.NewDecoder {strings,bytes}.{NewReader,NewBuffer,Fields,TrimPrefix,TrimSuffix,Trim} url.Parse"
    passes: all
  - { call: "url.{QueryUnescape,PathUnescape} base64.*.DecodeString", decodes: true }
  - { call: json.NewDecoder().Decode, fills: 0 }
  - { call: json.Unmarshal, fills: 1 }
  - { call: "regexp.{MustCompile,Compile}", makes: regex }
  - { call: new, builtin: new }
  - { call: make, makes: record }
  - { call: append, as_method: concat }
  - { call: "{strings,slices}.Contains", as_method: includes }
  - { call: strings.HasPrefix, as_method: startsWith }
  - { call: strings.Join, as_method: join }
  - { call: strings.Split, as_method: split }
  - { call: "strings.{Replace,ReplaceAll}", as_method: replace }
  - { call: "strings.{ToLower,ToUpper,TrimSpace}", as_method: trim }
sinks:
  - { call: exec.Command, argument: [0...], as: program, weakness: command-injection }
  - { call: exec.CommandContext, argument: [1...], as: program, weakness: command-injection }
  - { call: template.New*.Parse, weakness: template-injection }
  - call: os.{Open,OpenFile,Create,ReadFile,WriteFile,Remove,RemoveAll,ReadDir,MkdirAll} ioutil.{ReadFile,WriteFile}
    weakness: path-traversal
  - { call: template.HTML, weakness: xss }
  - { call: "*.InsecureSkipVerify=", when: { is: [true] }, weakness: tls-unverified }
fixes:
  sql-injection: 'Keep the query constant and pass the value as a parameter: db.Query("... WHERE name = $1", name). Pick a column or table name from a fixed list.'
  command-injection: 'Run a fixed program with separate arguments and no shell: exec.Command("ping", "--", host).'
  template-injection: Keep the template constant and pass the value to Execute.
  ldap-injection: Pass the value through ldap.EscapeFilter before it goes into the filter.
  path-traversal: Keep only filepath.Base(name), check filepath.IsLocal(name), or open the file through os.OpenRoot.
  ssrf: Fix the scheme and host in code, or check the parsed URL's Hostname() against a list of allowed hosts.
  xss: Render through html/template, or wrap the value in html.EscapeString.
  open-redirect: Redirect to a fixed path, or check the parsed target's host against your own first.
  tls-unverified: Leave verification on. For a private authority, add its certificate to RootCAs.
examples:
  command-injection:
    fires: ['exec.Command("sh", "-c", "ping "+value).Run()', exec.Command(value).Run()]
    quiet: ['exec.Command("ping", "-c", "1", value).Run()']
  template-injection:
    fires: ['template.New("page").Parse("<p>" + value + "</p>")']
    quiet: ["page, _ := template.New(\"page\").Parse(\"<p>{{.}}</p>\")\npage.Execute(w, value)"]
  path-traversal:
    fires: ['os.ReadFile(filepath.Join("/srv", value))']
    quiet:
      - os.ReadFile(filepath.Join("/srv", filepath.Base(value)))
      - |
        name := filepath.Join("/srv", value)
        if !strings.HasPrefix(name, "/srv/") { return }
        os.Open(name)
  tls-unverified:
    fires: ["settings := &tls.Config{InsecureSkipVerify: true}"]
    quiet: ["settings := &tls.Config{InsecureSkipVerify: options.Insecure}"]
