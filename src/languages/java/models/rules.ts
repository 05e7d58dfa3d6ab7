import {
  hasMarkup,
  isMarked,
  looksLikeSql,
  programOf,
  receiver,
  spelling,
  splicesValue,
} from "../../../analysis/conditions.ts";
import type { CallSite, Rule } from "../../../analysis/engine/model.ts";
import { isContainer } from "../../../analysis/engine/values.ts";

const isSql = (site: CallSite): boolean =>
  !site.args[0]?.instanceOf &&
  (looksLikeSql(site.args[0]) || /Statement|Connection|Jdbc|EntityManager/.test(spelling(site)));
const commandOf = ({ args }: CallSite): ReturnType<typeof programOf> => programOf(args[0], args.slice(1));

export const JAVA_RULES: Rule[] = [
  {
    weakness: "sql-injection",
    fix: 'Keep the query constant and bind the value: prepareStatement("... WHERE name = ?"), then setString(1, name).',
    sinks: [
      {
        call: "*.{execute,executeQuery,executeUpdate,addBatch,prepareStatement,prepareCall,createQuery,createNativeQuery,query,queryForObject,queryForList,queryForMap,update}",
        when: isSql,
        untraced: splicesValue,
      },
    ],
    fires: [
      `statement.executeQuery("SELECT * FROM users WHERE name = '" + value + "'");`,
      `StringBuilder sql = new StringBuilder("SELECT * FROM t");\nsql.append(" WHERE a = ").append(value);\nconnection.prepareStatement(sql.toString());`,
      `\nclass Page {\n  private Store store;\n  @GetMapping("/") Object show(@RequestParam String name) { return store.find(name); }\n}\nclass Store {\n  JdbcTemplate jdbc;\n  Object find(String name) { return jdbc.queryForList(String.format("SELECT * FROM t WHERE a = '%s'", name)); }\n}`,
    ],
    quiet: [
      `PreparedStatement query = connection.prepareStatement("SELECT * FROM users WHERE name = ?");\nquery.setString(1, value);`,
      `int id = Integer.parseInt(value);\nstatement.executeQuery("SELECT * FROM users WHERE id = " + id);`,
      `if (!value.matches("[a-z]+")) throw new IllegalArgumentException();\nstatement.executeQuery("SELECT * FROM users ORDER BY " + value);`,
      `\nclass Page {\n  @GetMapping("/{id}") Object show(@PathVariable long id) { return jdbc.queryForList("SELECT * FROM t WHERE id = " + id); }\n}`,
    ],
  },
  {
    weakness: "command-injection",
    fix: 'Run a fixed program with separate arguments and no shell: new ProcessBuilder("ping", "--", host).',
    sinks: [
      {
        call: "Runtime().exec",
        input: ({ args: [command] }) => (command && isContainer(command) ? programOf(command) : command),
      },
      { call: "ProcessBuilder ProcessBuilder().command", input: commandOf },
    ],
    fires: [
      `Runtime.getRuntime().exec("ping " + value);`,
      `new ProcessBuilder(new String[] {"sh", "-c", "ls " + value}).start();`,
    ],
    quiet: [`new ProcessBuilder("ping", "-c", "1", value).start();`],
  },
  {
    weakness: "code-injection",
    fix: "Do not evaluate input. Keep the script or expression constant, and pass the value as a variable.",
    sinks: [
      {
        call: "ScriptEngine*.eval {SpelExpressionParser,ExpressionParser}().parseExpression GroovyShell().{evaluate,parse} Ognl.getValue MVEL.eval InitialContext().lookup",
      },
    ],
    fires: [`new SpelExpressionParser().parseExpression(value).getValue();`],
    quiet: [`new SpelExpressionParser().parseExpression("#name").getValue(value);`],
  },
  {
    weakness: "template-injection",
    fix: "Keep the template constant and put the value in its context.",
    sinks: [{ call: "{Velocity,VelocityEngine()}.evaluate", input: [3] }],
    fires: [`Velocity.evaluate(context, writer, "page", value);`],
    quiet: [`Velocity.evaluate(context, writer, value, "Hello $name");`],
  },
  {
    weakness: "unsafe-deserialization",
    fix: "Read untrusted data as JSON into a fixed type.",
    sinks: [
      { call: "ObjectInputStream().readObject", input: receiver },
      { call: "XMLDecoder XStream().fromXML" },
      { call: "Yaml().load", when: (site) => !isMarked(site.receiver, "safe") },
    ],
    fires: [`new ObjectInputStream(request.getInputStream()).readObject();`],
    quiet: [
      `new ObjectInputStream(new FileInputStream("state.bin")).readObject();`,
      `new Yaml(new SafeConstructor()).load(value);`,
    ],
  },
  {
    weakness: "ldap-injection",
    fix: 'Pass the value as a filter argument: search(base, "(uid={0})", new Object[] {name}, controls).',
    sinks: [{ call: "*{DirContext,LdapContext,LdapTemplate}().search", input: [1] }],
    fires: [`new InitialDirContext().search("ou=people", "(uid=" + value + ")", controls);`],
    quiet: [`new InitialDirContext().search("ou=people", "(uid={0})", new Object[] {value}, controls);`],
  },
  {
    weakness: "xpath-injection",
    fix: "Use an XPath variable, through setXPathVariableResolver.",
    sinks: [{ call: "*XPath().{evaluate,compile}" }],
    fires: [`XPathFactory.newInstance().newXPath().evaluate("//user[@name='" + value + "']", document);`],
    quiet: [`XPathFactory.newInstance().newXPath().evaluate("//user[@name=$name]", document);`],
  },
  {
    weakness: "xxe",
    fix: 'Refuse DTDs: factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true).',
    sinks: [
      {
        call: "*{DocumentBuilder,SAXParser,XMLReader}().parse {SAXReader,SAXBuilder}().{read,build} XMLInputFactory*.{createXMLStreamReader,createXMLEventReader}",
        when: (site) => !isMarked(site.receiver, "no entities"),
      },
    ],
    fires: [
      `DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(request.getInputStream());`,
      `XMLInputFactory.newInstance().createXMLStreamReader(new StringReader(value));`,
    ],
    quiet: [
      `var factory = XMLInputFactory.newInstance();\nfactory.setProperty(XMLInputFactory.SUPPORT_DTD, false);\nfactory.createXMLStreamReader(new StringReader(value));`,
      `DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();\nfactory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);\nfactory.newDocumentBuilder().parse(request.getInputStream());`,
    ],
  },
  {
    weakness: "path-traversal",
    fix: "Resolve the name against the folder, normalize() it, and check that it startsWith the folder.",
    sinks: [
      {
        call: "{FileInputStream,FileOutputStream,FileReader,FileWriter,RandomAccessFile,FileSystemResource,UrlResource} Files.{readAllBytes,readString,readAllLines,lines,write,writeString,delete,deleteIfExists,newInputStream,newOutputStream,newBufferedReader} *.transferTo",
      },
      {
        call: "Files.{copy,move}",
        input: ({ args }) => ({ items: args.filter(({ taints }) => !taints?.some(({ id }) => /Stream\(\)/.test(id))) }),
      },
      { call: "FileCopyUtils.copy", input: [1] },
      {
        call: "FileUtils.{readFileToString,readFileToByteArray,writeStringToFile,writeByteArrayToFile,deleteDirectory}",
      },
      { call: "File().{delete,createNewFile}", input: receiver },
    ],
    fires: [`new FileInputStream(new File("/srv", value));`, `FileCopyUtils.copy(bytes, new File("/srv", value));`],
    quiet: [
      `Path file = Paths.get("/srv").resolve(value).normalize();\nif (!file.startsWith("/srv")) return;\nFiles.readAllBytes(file);`,
    ],
  },
  {
    weakness: "ssrf",
    fix: "Fix the scheme and host in code, or check the URL's getHost() against a list of allowed hosts.",
    sinks: [
      { call: "*.{openConnection,openStream}", input: receiver },
      {
        call: "RestTemplate().{getForObject,getForEntity,postForObject,postForEntity,exchange} {HttpGet,HttpPost} Jsoup.connect HttpRequest.newBuilder HttpRequest.newBuilder().uri {WebClient,RestClient}*.uri",
      },
    ],
    fires: [`new URL(value).openStream();`],
    quiet: [`new URL("https://api.example.com/users/" + value).openStream();`],
  },
  {
    weakness: "xss",
    fix: "Render through a template that escapes, or wrap the value in HtmlUtils.htmlEscape.",
    sinks: [
      { call: "response.getWriter().{print,println,write,append}" },
      { call: "spring.view ResponseEntity.ok ResponseEntity.*.body", when: ({ args }) => hasMarkup(args[0]) },
    ],
    fires: [`PrintWriter out = response.getWriter();\nout.println("<p>" + value);`],
    quiet: [`response.getWriter().println("<p>" + HtmlUtils.htmlEscape(value));`, `System.out.println("<p>" + value);`],
  },
  {
    weakness: "open-redirect",
    fix: "Redirect to a fixed path, or check the target's host against your own first.",
    sinks: [
      { call: "response.sendRedirect RedirectView ResponseEntity.status().location" },
      { call: "spring.view ModelAndView", when: ({ args }) => args[0]?.shape?.startsWith("redirect:\0") ?? false },
    ],
    fires: [
      `\nclass Page {\n  @GetMapping("/go") String go(String to) { return "redirect:" + to; }\n}`,
      `response.sendRedirect(value);`,
    ],
    quiet: [`response.sendRedirect("/items/" + value);`],
  },
];
