library: standard
language: python
aliases:
  - { name: builtins.eval, as: eval }
  - { name: builtins.exec, as: exec }
  - { name: builtins.open, as: open }
sources:
  - { name: "sys.{argv,stdin} argparse.ArgumentParser().{parse_args,parse_known_args}() input()", origin: local }
parameters:
  - { decorated: "click.{command,argument,option} typer.Typer().command", origin: local }
sinks:
  - { call: eval, weakness: code-injection, untraced: any }
  - { call: exec, weakness: code-injection, untraced: built }
  - { call: "compile code.Interactive*().{push,runsource} timeit.timeit runpy.run_path", weakness: code-injection }
  # With a fixed package before it, a name only picks among that package's modules.
  - call: "__import__ importlib.import_module runpy.run_module pydoc.locate pkgutil.resolve_name"
    when: { text: '^\x00$' }
    weakness: code-injection
  - call: "importlib.util.spec_from_file_location importlib.machinery.SourceFileLoader imp.load_source"
    argument: 1|location|path
    weakness: path-traversal
sanitisers:
  - call: >-
      {int,float} uuid.UUID decimal.Decimal fractions.Fraction
      ipaddress.{ip_address,ip_network,ip_interface,IPv4Address,IPv6Address,IPv4Network,IPv6Network}
      datetime.{date,datetime,time}.{strptime,fromisoformat} time.strptime
    clears: all
    throws: true
  - call: "{bool,ord,hex,oct,bin,round,abs,sum,hash,id,divmod} math.{floor,ceil} zlib.{crc32,adler32}"
    clears: all
  - { call: "html.escape cgi.escape", clears: [xss] }
  - call: "base64.{b64encode,standard_b64encode,encodebytes}"
    clears: [xss, sql-injection, xpath-injection, command-injection]
  - call: "base64.{urlsafe_b64encode,b32encode,b16encode} binascii.{hexlify,b2a_hex}"
    clears: [xss, sql-injection, xpath-injection, command-injection, path-traversal, open-redirect]
checks:
  - { call: isinstance, when: { of: 1, matches: "^str$" }, tests: [nosql-injection] }
  - { call: isinstance, when: { of: 1, matches: "^(int|float|bool)$" }, tests: all }
summaries:
  - { call: "sys.exit os._exit", exits: true }
  - { call: map, builtin: map }
  - { call: all, builtin: all }
  - { call: any, builtin: any }
  - { call: len, as_method: len }
  - { call: hasattr, as_method: hasattr }
  - { call: getattr, as_method: getattr }
  - { call: "__import__ importlib.import_module", builtin: named-module }
  - { call: "{str,bytes,repr} string.Template textwrap.dedent", joins: "" }
  - call: >-
      {bytearray,memoryview,next,anext,iter,aiter,min,max,enumerate,zip,filter} json.dumps
      io.{BytesIO,TextIOWrapper,BufferedReader} {zlib,gzip,bz2,lzma}.decompress copy.{copy,deepcopy}
      itertools.{chain,zip_longest} itertools.chain.from_iterable
    passes: all
  - call: >-
      textwrap.{shorten,indent,fill,wrap} itertools.{islice,batched} codecs.encode csv.{reader,DictReader}
      email.{message_from_bytes,message_from_string} email.header.decode_header
    passes: all
    from: 0
  - { call: unicodedata.normalize, passes: part, from: 1 }
  - { call: "contextlib.{closing,nullcontext} dataclasses.{asdict,replace} gettext.gettext vars", returns: 0 }
  - { call: typing.cast, returns: 1 }
  - call: >-
      base64.{b64decode,standard_b64decode,urlsafe_b64decode,b32decode,b16decode,decodebytes} html.unescape
      codecs.decode bytes.fromhex binascii.{unhexlify,a2b_base64,a2b_hex}
    decodes: true
  - { call: "json.{loads,load} ast.literal_eval tomllib.{loads,load}", parses: true }
  - { call: "{list,tuple,set,frozenset,sorted,reversed} collections.deque", makes: keys }
  - { call: "dict collections.OrderedDict configparser.{ConfigParser,RawConfigParser}", makes: record }
  - { call: io.StringIO, makes: buffer }
  - call: >-
      {type,range,print,chr,callable,issubclass} uuid.{uuid3,uuid5} mimetypes.{guess_type,guess_extension}
      datetime.{date,datetime,time,timedelta} datetime.{date,datetime}.{fromtimestamp,utcfromtimestamp}
      zoneinfo.ZoneInfo logging.getLogger http.HTTPStatus
    passes: nothing
fixes:
  sql-injection: >-
    Keep the query constant and pass the value as a parameter: cursor.execute("... WHERE name = %s", (name,)). Pick a
    column or table name from a fixed list.
  command-injection: >-
    Run a fixed program with a list of arguments and no shell: subprocess.run(["ping", "--", host]). Where a shell is
    needed, wrap the value in shlex.quote().
  code-injection: >-
    Do not run input. Parse it with json.loads() or ast.literal_eval(), or look the action up in a fixed dictionary.
  template-injection: >-
    Keep the template constant and pass the value as a variable: render_template_string("Hello {{ name }}", name=name).
  unsafe-deserialization: >-
    Read untrusted data with json.loads() or yaml.safe_load().
  nosql-injection: >-
    Make the value text first, as in {"name": str(name)}, or compare with {"$eq": name}. Never build $where from input.
  ldap-injection: >-
    Pass the value through escape_filter_chars() before it goes into the filter.
  xpath-injection: >-
    Use an XPath variable: tree.xpath("//user[@name=$name]", name=name).
  xxe: >-
    Leave external entities off (resolve_entities=False), or parse with defusedxml.
  path-traversal: >-
    Keep only the file's name (secure_filename), or resolve the path and check that it is inside the folder:
    path.resolve().is_relative_to(folder).
  ssrf: >-
    Fix the scheme and host in code, or check urlparse(url).hostname against a list of allowed hosts.
  xss: >-
    Render a template, which escapes its variables, or wrap the value in html.escape().
  open-redirect: >-
    Redirect to a named route, or check the target's host against your own first (Django:
    url_has_allowed_host_and_scheme).
  redos: >-
    Making the repeat possessive (\w++, from Python 3.11) mends it, as does a short limit on the length of the text.
  regex-injection: >-
    Wrap the value in re.escape(), or search with the in operator.
  weak-hash: >-
    Hash passwords with hashlib.scrypt, bcrypt or argon2, and anything else with SHA-256. If this is no security use,
    pass usedforsecurity=False.
  weak-random: >-
    Use the secrets module: secrets.token_urlsafe(32), or secrets.randbelow(n).
  tls-unverified: >-
    Leave verification on. For a private authority, pass its bundle: verify="/path/to/ca.pem".
  jwt-unverified: >-
    Verify the signature with a fixed algorithm: jwt.decode(token, key, algorithms=["RS256"]).
  insecure-cookie: >-
    Set the cookie with secure=True and httponly=True.
  argument-injection: >-
    Put "--" before the value, as in subprocess.run(["git", "clone", "--", url]), or refuse a value that starts with a
    dash.
  weak-cipher: >-
    Use authenticated encryption: AESGCM or ChaCha20Poly1305 from cryptography.hazmat.primitives.ciphers.aead, or
    Fernet.
examples:
  code-injection:
    fires:
      - |-
        eval(value)
      - |-
        exec("total = " + value)
      - |-
        import base64
        eval(base64.b64decode(value).decode())
      - |-
        import pydoc
        pydoc.locate(value)
      - |-
        import typing
        eval(typing.cast(str, value))
      - |-
        import csv
        for row in csv.reader(request.files["sheet"]):
            eval(row[0])
    quiet:
      - |-
        import ast
        ast.literal_eval(value)
      - |-
        eval("1 + 1")
      - |-
        model.eval(value)
      - |-
        if value.isdigit():
            eval(value)
      - |-
        import importlib
        importlib.import_module("shop.plugins." + value)
  path-traversal:
    fires:
      - |-
        import importlib.util
        importlib.util.spec_from_file_location("plugin", f"/srv/plugins/{value}.py")
    quiet:
      - |-
        import sys
        open(sys.argv[1])
      - |-
        import mimetypes
        open("/srv/upload" + mimetypes.guess_extension(value))
  xss:
    quiet:
      - |-
        import base64
        return '<img src="data:image/png;base64,%s">' % base64.b64encode(request.data).decode()
  template-injection:
    quiet:
      - |-
        import string
        string.Template(value)
