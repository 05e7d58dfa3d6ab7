library: standard
language: java
# java.lang: text, numbers, processes, scripts and reflection. The other parts of the JDK are in the jdk-* files.
aliases:
  - { name: Runtime.getRuntime(), as: Runtime() }
  - name: ProcessBuilder().{command,directory,inheritIO,redirectErrorStream,redirectInput,redirectOutput,redirectError}()
    as: ProcessBuilder()
  - { name: "*.getEngineBy{Name,Extension,MimeType}() *.getScriptEngine() Compilable()", as: ScriptEngine() }
  - { name: "*.{getClassLoader,getContextClassLoader,getSystemClassLoader}() URLClassLoader()", as: ClassLoader() }
sources:
  - { name: "System.{getenv,getProperty}() System.console().readLine() System.in", origin: local }
parameters:
  - { function: main, type: "String[]", origin: local }
sinks:
  - { call: Runtime().exec, when: { not: { kind: container } }, weakness: command-injection }
  - { call: Runtime().exec, when: { kind: container }, as: program, weakness: command-injection }
  - { call: Runtime().exec, as: options, weakness: argument-injection }
  - { call: ProcessBuilder ProcessBuilder().command, argument: [0...], as: program, weakness: command-injection }
  - { call: ProcessBuilder ProcessBuilder().command, argument: [0...], as: options, weakness: argument-injection }
  - { call: Runtime().exec ProcessBuilder ProcessBuilder().command, picks: windows-line, weakness: command-injection }
  - { call: Runtime().exec ProcessBuilder().environment().put, picks: environment, weakness: command-injection }
  - { call: "ProcessBuilder().{redirectInput,redirectOutput,redirectError}", weakness: path-traversal }
  - {
      call: "{System,Runtime()}.{load,loadLibrary} URLClassLoader URLClassLoader.newInstance",
      weakness: code-injection,
    }
  - { call: "ScriptEngine*.{eval,compile} JShell*.eval", weakness: code-injection }
  - call: Class.forName ClassLoader().loadClass
    when: { text: '^\0$', mentions: '\bnewInstance\b' }
    weakness: code-injection
  - call: ClassLoader().{getResource,getResourceAsStream} *.getResourceAsStream
    weakness: path-traversal
  - {
      call: "ProcessBuilder().{add,addAll}",
      when: { of: receiver, marked: awaits script },
      weakness: command-injection,
    }
sanitisers:
  - call: >-
      {Integer,Long,Short,Byte,Double,Float}.{parseInt,parseLong,parseShort,parseByte,parseDouble,parseFloat,valueOf,decode}
      {Integer,Long}.{parseUnsignedInt,parseUnsignedLong} Integer Long Double BigDecimal UUID.fromString
      {LocalDate,LocalTime,LocalDateTime,OffsetDateTime,ZonedDateTime,Instant,Duration,YearMonth}.parse
    clears: all
    throws: true
  - { call: BigInteger, when: { arguments: 1 }, clears: all, throws: true }
  - call: >-
      Boolean.{parseBoolean,valueOf} BigInteger {Integer,Long}.{toString,toHexString} UUID.nameUUIDFromBytes
      Math.{abs,min,max,round,floor,ceil,floorMod} HexFormat*.formatHex DatatypeConverter.printHexBinary
      {SimpleDateFormat,DateFormat,DateTimeFormatter,DecimalFormat,NumberFormat}().{parse,format}
    clears: all
checks:
  - {
      call: "Character.{isDigit,isLetter,isLetterOrDigit,isAlphabetic,isJavaIdentifierPart,isJavaIdentifierStart}",
      tests: all,
    }
summaries:
  - { call: "%overloads", builtin: overloads }
  - call: ProcessBuilder
    when: { text: '(^|/)(sh|bash|cmd|cmd\.exe)$', all: [{ of: -1, is: [-c, /c] }] }
    marks: awaits script
  - { call: System.exit, exits: true }
  - { call: String.format, builtin: format }
  - { call: MessageFormat.format, builtin: message-format }
  - { call: String.join, builtin: join }
  - { call: "String.valueOf Character.{toString,valueOf}", when: { arguments: 1 }, joins: "" }
  - call: String String.{valueOf,copyValueOf} Character.{toLowerCase,toUpperCase} Normalizer.normalize Arrays.{toString,deepToString}
    passes: all
    from: 0
  - { call: Objects.requireNonNull, returns: 0 }
  - { call: "Objects.{toString,requireNonNullElse}", builtin: either }
  - {
      call: "StringBuilder StringBuffer StringWriter CharArrayWriter ByteArrayOutputStream StringJoiner",
      makes: buffer,
    }
  - { call: "{StringBuilder,StringBuffer}().{insert,replace}", keeps: true }
  - {
      call: "*.{toCharArray,intern,stripLeading,stripTrailing,stripIndent,toByteArray}",
      returns: receiver,
      when: { of: receiver, kind: input },
    }
  - { call: "*.replaceFirst", passes: all, from: [receiver, 1] }
  # A guessable position gives a guessable character.
  - { call: "*.charAt", when: { kind: input }, passes: part }
  - { call: StringTokenizer, passes: all, from: 0 }
  - { call: System.arraycopy, fills: 2 }
  # An enum's constant, a hash, or the outcome of a comparison.
  - {
      call: "*.{valueOf,ordinal,hashCode,compareTo,compareToIgnoreCase,getClass} Objects.hash Locale Locale.forLanguageTag Charset.forName",
      passes: nothing,
    }
fixes:
  sql-injection: 'Keep the query constant and bind the value: prepareStatement("... WHERE name = ?"), then setString(1, name).'
  nosql-injection: 'Build the filter from values, not from text: Filters.eq("name", name).'
  command-injection: 'Run a fixed program with separate arguments and no shell: new ProcessBuilder("ping", "--", host).'
  argument-injection: 'Put "--" before the value, or refuse one that starts with a dash.'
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
  redos: Making the repeat possessive (\w++) mends it, as does a short limit on the length of the text.
  regex-injection: Wrap the value in Pattern.quote(), or search with contains().
  weak-hash: Hash passwords with bcrypt, Argon2 or PBKDF2, and anything else with SHA-256.
  weak-random: Use java.security.SecureRandom.
  weak-cipher: 'Use Cipher.getInstance("AES/GCM/NoPadding"), with a new random IV for each message.'
  tls-unverified: Keep the default trust manager and host name verifier. For a private authority, load its certificate into a trust store.
  jwt-unverified: Verify the signature with a fixed key and algorithm before you read the claims.
  insecure-cookie: Call setSecure(true) and setHttpOnly(true) on the cookie.
examples:
  command-injection:
    fires:
      - Runtime.getRuntime().exec("ping " + value);
      - Runtime runtime = Runtime.getRuntime(); runtime.exec(new String[] {"sh", "-c", "ls " + value}, null, folder);
      - Runtime.getRuntime().exec(new String[] {"report"}, new String[] {value});
      - Runtime.getRuntime().exec("report", new String[] {"LD_PRELOAD=" + value});
      - new ProcessBuilder(new String[] {"sh", "-c", "ls " + value}).start();
      - new ProcessBuilder("cmd.exe", "/c", "dir", value).start();
      - new ProcessBuilder().directory(folder).command(value, "--help");
      - new ProcessBuilder("report").environment().put(value, "1");
      - Runtime.getRuntime().exec(String.format(Locale.ROOT, "head -%2$d %1$s%n", value, 3));
      - Runtime.getRuntime().exec(MessageFormat.format("ls {0}", value));
      - Runtime.getRuntime().exec(String.join(" ", "ls", value));
      - StringBuilder line = new StringBuilder(" -l"); line.insert(0, value); Runtime.getRuntime().exec(line.toString());
      - StringJoiner line = new StringJoiner(" "); line.add("ls").add(value); Runtime.getRuntime().exec(line.toString());
      - Runtime.getRuntime().exec("ls " + new String(value.toCharArray()).replaceFirst("a", "b"));
      - Runtime.getRuntime().exec("ls " + new StringTokenizer(value, ",").nextToken());
      - Matcher found = Pattern.compile("a=(.*)").matcher(value); if (found.find()) Runtime.getRuntime().exec("ls " + found.group(1));
    quiet:
      - new ProcessBuilder("ping", "-c", "1", value).start();
      - Runtime.getRuntime().exec(new String[] {"report"}, new String[] {"TITLE=" + value});
      - new ProcessBuilder("report").environment().put("TITLE", value);
      - Runtime.getRuntime().exec(String.format("head -%2$d %1$s", "log", value.length()));
      - Runtime.getRuntime().exec("report " + Level.valueOf(value));
      - Runtime.getRuntime().exec("report " + LocalDate.parse(value));
      - if (Pattern.matches("[a-z]+", value)) Runtime.getRuntime().exec("ls " + value);
      - Runtime.getRuntime().exec("ls " + System.getenv("HOME"));
  argument-injection:
    fires:
      - new ProcessBuilder("git", "clone", value).start();
      - Runtime.getRuntime().exec(new String[] {"curl", value});
    quiet:
      - new ProcessBuilder("git", "clone", "--", value).start();
  code-injection:
    fires:
      - new ScriptEngineManager().getEngineByName("js").eval(value);
      - Class.forName(value).getConstructor().newInstance();
    quiet:
      - ScriptEngine engine = engines.getEngineByName("js"); engine.put("name", value); engine.eval("greet(name)");
      - Class.forName("shop.reports." + value).getConstructor().newInstance();
  path-traversal:
    fires:
      - getClass().getResourceAsStream("/static/" + value);
