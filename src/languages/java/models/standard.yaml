library: standard
language: java
aliases:
  - { name: "Runtime.getRuntime()", as: Runtime() }
  - { name: "{Paths.get,Path.of,Path().resolve,Path().normalize,Path().toAbsolutePath}()", as: Path() }
sinks:
  - {
      call: "*.{execute,executeQuery,executeUpdate,addBatch,prepareStatement,prepareCall,createQuery,createNativeQuery,query,queryForObject,queryForList,queryForMap,update}",
      when: { not: { kind: instance }, any: [{ kind: sql }, { spelled: "Statement|Connection|Jdbc|EntityManager" }] },
      untraced: sql,
      weakness: sql-injection,
    }
  - { call: Runtime().exec, when: { kind: container }, as: program, weakness: command-injection }
  - { call: Runtime().exec, when: { not: { kind: container } }, weakness: command-injection }
  - { call: ProcessBuilder ProcessBuilder().command, argument: [0...], as: program, weakness: command-injection }
  - { call: "ScriptEngine*.eval InitialContext().lookup", weakness: code-injection }
  - { call: ObjectInputStream().readObject, argument: receiver, weakness: unsafe-deserialization }
  - { call: XMLDecoder, weakness: unsafe-deserialization }
  - { call: "*{DirContext,LdapContext}().search", argument: 1, weakness: ldap-injection }
  - { call: "*XPath().{evaluate,compile}", weakness: xpath-injection }
  - {
      call: "*{DocumentBuilder,SAXParser,XMLReader}().parse {SAXReader,SAXBuilder}().{read,build} XMLInputFactory*.{createXMLStreamReader,createXMLEventReader}",
      when: { not: { of: receiver, marked: no entities } },
      weakness: xxe,
    }
  - {
      call: "{FileInputStream,FileOutputStream,FileReader,FileWriter,RandomAccessFile} Files.{readAllBytes,readString,readAllLines,lines,write,writeString,delete,deleteIfExists,newInputStream,newOutputStream,newBufferedReader} *.transferTo",
      weakness: path-traversal,
    }
  - { call: "Files.{copy,move}", picks: paths, weakness: path-traversal }
  - { call: "File().{delete,createNewFile}", argument: receiver, weakness: path-traversal }
  - { call: "*.{openConnection,openStream}", argument: receiver, weakness: ssrf }
  - { call: "HttpRequest.newBuilder HttpRequest.newBuilder().uri", weakness: ssrf }
sanitisers:
  - {
      call: "{Integer,Long,Double,Boolean}.{parseInt,parseLong,parseDouble,parseBoolean,valueOf} UUID.fromString",
      clears: all,
      throws: true,
    }
  - { call: URLEncoder.encode, clears: [xss, ssrf, open-redirect, path-traversal] }
  - { call: "{File,Path}().{getName,getFileName}", clears: [path-traversal] }
summaries:
  - { call: "{File,Path}().{getCanonicalPath,getCanonicalFile,normalize,toRealPath}", resolves: true }
  - { call: String.format, formats: true }
  - { call: String String.valueOf, joins: "" }
  - { call: File Paths.get Path.of, joins: / }
  - { call: URL URI.create URI, returns: 0 }
  - {
      call: "{ByteArrayInputStream,ObjectInputStream,InputStreamReader,BufferedReader,StringReader,InputSource,Scanner} Path().{resolve,toFile,toUri,toAbsolutePath} String.join",
      passes: all,
    }
  - { call: "URLDecoder.decode Base64.*().decode", decodes: true }
  - { call: StringBuilder StringBuffer, makes: buffer }
  - { call: ArrayList LinkedList HashSet, makes: list }
  - { call: Arrays.asList List.of Set.of, makes: items }
  - { call: HashMap LinkedHashMap TreeMap, makes: record }
  - { call: Pattern.compile, makes: regex }
  - {
      call: "*.setFeature",
      marks: no entities,
      when:
        {
          any:
            [
              { matches: disallow-doctype, all: [{ of: 1, is: [true] }] },
              { matches: external-general, all: [{ of: 1, is: [false] }] },
            ],
        },
    }
  - {
      call: "*.{setAttribute,setProperty}",
      marks: no entities,
      when: { matches: "(?i)ACCESS_EXTERNAL_DTD|SUPPORT_?DTD|EXTERNAL_?ENTITIES" },
    }
fixes:
  sql-injection: 'Keep the query constant and bind the value: prepareStatement("... WHERE name = ?"), then setString(1, name).'
  command-injection: 'Run a fixed program with separate arguments and no shell: new ProcessBuilder("ping", "--", host).'
  code-injection: Do not evaluate input. Keep the script or expression constant, and pass the value as a variable.
  template-injection: Keep the template constant and put the value in its context.
  unsafe-deserialization: Read untrusted data as JSON into a fixed type.
  ldap-injection: 'Pass the value as a filter argument: search(base, "(uid={0})", new Object[] {name}, controls).'
  xpath-injection: Use an XPath variable, through setXPathVariableResolver.
  xxe: 'Refuse DTDs: factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true).'
  path-traversal: Resolve the name against the folder, normalize() it, and check that it startsWith the folder.
  ssrf: Fix the scheme and host in code, or check the URL's getHost() against a list of allowed hosts.
  xss: Render through a template that escapes, or wrap the value in HtmlUtils.htmlEscape.
  open-redirect: Redirect to a fixed path, or check the target's host against your own first.
examples:
  sql-injection:
    fires:
      - statement.executeQuery("SELECT * FROM users WHERE name = '" + value + "'");
      - |-
        StringBuilder sql = new StringBuilder("SELECT * FROM t");
        sql.append(" WHERE a = ").append(value);
        connection.prepareStatement(sql.toString());
    quiet:
      - |-
        PreparedStatement query = connection.prepareStatement("SELECT * FROM users WHERE name = ?");
        query.setString(1, value);
      - |-
        int id = Integer.parseInt(value);
        statement.executeQuery("SELECT * FROM users WHERE id = " + id);
      - |-
        if (!value.matches("[a-z]+")) throw new IllegalArgumentException();
        statement.executeQuery("SELECT * FROM users ORDER BY " + value);
  command-injection:
    fires:
      - Runtime.getRuntime().exec("ping " + value);
      - new ProcessBuilder(new String[] {"sh", "-c", "ls " + value}).start();
    quiet:
      - new ProcessBuilder("ping", "-c", "1", value).start();
  unsafe-deserialization:
    fires:
      - new ObjectInputStream(request.getInputStream()).readObject();
    quiet:
      - new ObjectInputStream(new FileInputStream("state.bin")).readObject();
  ldap-injection:
    fires:
      - new InitialDirContext().search("ou=people", "(uid=" + value + ")", controls);
    quiet:
      - new InitialDirContext().search("ou=people", "(uid={0})", new Object[] {value}, controls);
  xpath-injection:
    fires:
      - XPathFactory.newInstance().newXPath().evaluate("//user[@name='" + value + "']", document);
    quiet:
      - XPathFactory.newInstance().newXPath().evaluate("//user[@name=$name]", document);
  xxe:
    fires:
      - DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(request.getInputStream());
      - XMLInputFactory.newInstance().createXMLStreamReader(new StringReader(value));
    quiet:
      - |-
        var factory = XMLInputFactory.newInstance();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.createXMLStreamReader(new StringReader(value));
      - |-
        DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
        factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
        factory.newDocumentBuilder().parse(request.getInputStream());
  path-traversal:
    fires:
      - new FileInputStream(new File("/srv", value));
    quiet:
      - |-
        Path file = Paths.get("/srv").resolve(value).normalize();
        if (!file.startsWith("/srv")) return;
        Files.readAllBytes(file);
  ssrf:
    fires:
      - new URL(value).openStream();
    quiet:
      - new URL("https://api.example.com/users/" + value).openStream();
