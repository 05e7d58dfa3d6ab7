import {
  anyArgument,
  argumentIs,
  argumentMatches,
  hasMarkup,
  looksLikeSql,
  programOf,
  servesHtml,
  spelling,
  splicesValue,
} from "../../../analysis/conditions.ts";
import type { CallSite, Rule } from "../../../analysis/engine/model.ts";
import { format } from "../../../analysis/engine/text.ts";
import { isContainer, UNKNOWN, type Value } from "../../../analysis/engine/values.ts";
import type { FunctionIr } from "../../../analysis/ir.ts";

const onDatabase =
  (position: number) =>
  (site: CallSite): boolean => {
    const query = site.args[position];
    return (
      query !== undefined &&
      !isContainer(query) &&
      !query.instanceOf &&
      (looksLikeSql(query) || /\b(sqlx?|gorm|pgx\w*|db|tx|conn)\b/i.test(spelling(site)))
    );
  };
const isPage = (parts: Value[], within?: FunctionIr): boolean =>
  parts.some(hasMarkup) || (within !== undefined && servesHtml(within));
const writesMarkup = ({ args: [target, ...rest] }: CallSite, within?: FunctionIr): boolean =>
  target?.name === "response" && isPage(rest, within);

export const GO_RULES: Rule[] = [
  {
    weakness: "sql-injection",
    fix: 'Keep the query constant and pass the value as a parameter: db.Query("... WHERE name = $1", name). Pick a column or table name from a fixed list.',
    sinks: [
      {
        call: "*.{Query,QueryRow,Queryx,QueryRowx,Exec,MustExec,Prepare,Raw,Where,Order}",
        when: (site) => onDatabase(0)(site) && !/Prepare\w{0,40}\(\)|Stmt|stmt/.test(site.name),
        untraced: splicesValue,
      },
      {
        call: "*.{QueryContext,QueryRowContext,ExecContext,PrepareContext}",
        input: [1],
        when: (site) => onDatabase(1)(site) && !/Prepare\w{0,40}\(\)|Stmt|stmt/.test(site.name),
        untraced: splicesValue,
      },
      {
        call: "*.{Query,QueryRow,Exec,Get,Select}",
        input: [1],
        when: ({ args }) => args[0]?.constant === undefined && looksLikeSql(args[1]),
      },
      { call: "*.{GetContext,SelectContext}", input: [2], when: ({ args }) => looksLikeSql(args[2]) },
      // GORM takes a lone text after the destination for a condition.
      {
        call: "*.{First,Last,Take,Find,Delete}",
        input: [1],
        when: (site) => site.args.length === 2 && /gorm|db/i.test(site.name) && onDatabase(1)(site),
      },
    ],
    fires: [
      `db.Query("SELECT * FROM users WHERE name = '" + value + "'")`,
      `query := fmt.Sprintf("SELECT * FROM users ORDER BY %s", value)\nrows, err := db.QueryContext(r.Context(), query)`,
      `var text strings.Builder\ntext.WriteString("DELETE FROM t WHERE id = ")\ntext.WriteString(value)\ndb.Exec(text.String())`,
      `var body struct{ Name string }\njson.NewDecoder(r.Body).Decode(&body)\ndb.Exec("DELETE FROM t WHERE name = " + body.Name)`,
      `\npackage app\nimport "github.com/gin-gonic/gin"\ntype Store struct{}\nfunc (s *Store) find(name string) { s.db.Raw("SELECT * FROM t WHERE a = " + name) }\nfunc show(c *gin.Context, s *Store) { s.find(c.Query("name")) }`,
    ],
    quiet: [
      `db.Query("SELECT * FROM users WHERE name = $1", value)`,
      `id, err := strconv.Atoi(value)\nif err != nil { return }\ndb.Query(fmt.Sprintf("SELECT * FROM users WHERE id = %v", id))`,
      `switch value {\ncase "name", "age":\ndefault:\nreturn\n}\ndb.Query("SELECT * FROM users ORDER BY " + value)`,
      `stmt, _ := db.Prepare("SELECT * FROM users WHERE name = ?")\nstmt.Query(value)`,
    ],
  },
  {
    weakness: "command-injection",
    fix: 'Run a fixed program with separate arguments and no shell: exec.Command("ping", "--", host).',
    sinks: [
      { call: "exec.Command", input: ({ args }) => programOf(args[0], args.slice(1)) },
      { call: "exec.CommandContext", input: ({ args }) => programOf(args[1], args.slice(2)) },
    ],
    fires: [`exec.Command("sh", "-c", "ping "+value).Run()`, `exec.Command(value).Run()`],
    quiet: [`exec.Command("ping", "-c", "1", value).Run()`],
  },
  {
    weakness: "template-injection",
    fix: "Keep the template constant and pass the value to Execute.",
    sinks: [{ call: "template.New*.Parse" }],
    fires: [`template.New("page").Parse("<p>" + value + "</p>")`],
    quiet: [`page, _ := template.New("page").Parse("<p>{{.}}</p>")\npage.Execute(w, value)`],
  },
  {
    weakness: "ldap-injection",
    fix: "Pass the value through ldap.EscapeFilter before it goes into the filter.",
    sinks: [{ call: "ldap.NewSearchRequest", input: [6] }],
    fires: [`ldap.NewSearchRequest(base, 2, 0, 0, 0, false, "(uid="+value+")", nil, nil)`],
    quiet: [`ldap.NewSearchRequest(base, 2, 0, 0, 0, false, "(uid="+ldap.EscapeFilter(value)+")", nil, nil)`],
  },
  {
    weakness: "path-traversal",
    fix: "Keep only filepath.Base(name), check filepath.IsLocal(name), or open the file through os.OpenRoot.",
    sinks: [
      {
        call: "os.{Open,OpenFile,Create,ReadFile,WriteFile,Remove,RemoveAll,ReadDir,MkdirAll} ioutil.{ReadFile,WriteFile} web.{File,FileAttachment,Attachment,SendFile}",
      },
      { call: "web.{SaveUploadedFile,SaveFile}", input: [1] },
      { call: "http.ServeFile", input: [2] },
    ],
    fires: [`os.ReadFile(filepath.Join("/srv", value))`],
    quiet: [
      `os.ReadFile(filepath.Join("/srv", filepath.Base(value)))`,
      `name := filepath.Join("/srv", value)\nif !strings.HasPrefix(name, "/srv/") { return }\nos.Open(name)`,
    ],
  },
  {
    weakness: "ssrf",
    fix: "Fix the scheme and host in code, or check the parsed URL's Hostname() against a list of allowed hosts.",
    sinks: [
      { call: "{http,http.Client(),http.DefaultClient}.{Get,Post,Head,PostForm}" },
      { call: "http.NewRequest", input: [1] },
      { call: "http.NewRequestWithContext", input: [2] },
    ],
    fires: [`http.Get(value)`],
    quiet: [`http.Get("https://api.example.com/users/" + value)`],
  },
  {
    weakness: "xss",
    fix: "Render through html/template, or wrap the value in html.EscapeString.",
    sinks: [
      { call: "fmt.Fprintf", input: ({ args }) => format(args[1] ?? UNKNOWN, args.slice(2)), when: writesMarkup },
      { call: "fmt.{Fprint,Fprintln} io.WriteString", input: anyArgument, when: writesMarkup },
      { call: "response.Write", when: ({ args }, within) => isPage(args, within) },
      { call: "web.Data", input: [2], when: argumentMatches(1, /html/) },
      { call: "web.HTML", input: [1], when: ({ args }) => args.length === 2 },
      { call: "template.HTML" },
    ],
    fires: [`fmt.Fprintf(w, "<h1>%s</h1>", value)`, `w.Write([]byte("<p>" + value))`],
    quiet: [`fmt.Fprintf(w, "<h1>%s</h1>", html.EscapeString(value))`, `fmt.Fprintf(os.Stderr, "<h1>%s</h1>", value)`],
  },
  {
    weakness: "open-redirect",
    fix: "Redirect to a fixed path, or check the parsed target's host against your own first.",
    sinks: [
      { call: "http.Redirect", input: [2] },
      { call: "web.Redirect", input: ({ args }) => ({ items: args }) },
    ],
    fires: [`http.Redirect(w, r, value, http.StatusFound)`],
    quiet: [`http.Redirect(w, r, "/items/"+value, http.StatusFound)`],
  },
  {
    weakness: "tls-unverified",
    fix: "Leave verification on. For a private authority, add its certificate to RootCAs.",
    sinks: [{ call: "*.InsecureSkipVerify=", when: argumentIs(0, true) }],
    fires: [`settings := &tls.Config{InsecureSkipVerify: true}`],
    quiet: [`settings := &tls.Config{InsecureSkipVerify: options.Insecure}`],
  },
];
