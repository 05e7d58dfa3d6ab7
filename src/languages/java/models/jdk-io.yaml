library: jdk-io
language: java
aliases:
  - name: >-
      {Paths.get,Path.of,FileSystem*.getPath,*.toPath}() Files.{createTempDirectory,createTempFile,createDirectories}()
      Path().{resolve,resolveSibling,normalize,toAbsolutePath,toRealPath,getParent,relativize}()
    as: Path()
  - { name: "*.{toFile,getCanonicalFile,getAbsoluteFile,getParentFile}()", as: File() }
  - { name: "JarEntry() *.{getNextEntry,getNextJarEntry}()", as: ZipEntry() }
  - { name: JarFile(), as: ZipFile() }
  - { name: ObjectInput(), as: ObjectInputStream() }
  - { name: "File.{separator,separatorChar}", as: "'/'" }
sources:
  # A program that lists its own jar goes on to load the classes in it.
  - {
      name: ZipEntry().getName(),
      origin: content,
      except: [code-injection, ssrf, open-redirect, xxe, unsafe-deserialization],
    }
sinks:
  - call: >-
      FileInputStream FileOutputStream FileReader FileWriter RandomAccessFile ZipFile JarFile FileHandler
      {FileChannel,AsynchronousFileChannel}.open
      Files.{readAllBytes,readString,readAllLines,lines,write,writeString,delete,deleteIfExists,list,walk,walkFileTree}
      Files.{newInputStream,newOutputStream,newBufferedReader,newBufferedWriter,newByteChannel,newDirectoryStream}
      Files.{createFile,createDirectory,createDirectories,setPosixFilePermissions}
    weakness: path-traversal
  - { call: "Files.{copy,move,createLink,createSymbolicLink}", picks: paths, weakness: path-traversal }
  - {
      call: PrintWriter PrintStream Scanner ImageIO.read,
      when: { matches: '^(File|Path)\(\)$' },
      weakness: path-traversal,
    }
  - { call: ImageIO.write, argument: 2, when: { of: 2, matches: '^File\(\)$' }, weakness: path-traversal }
  - call: File().{delete,deleteOnExit,createNewFile,mkdir,mkdirs,list,listFiles,renameTo,setExecutable,setWritable}
    argument: receiver
    weakness: path-traversal
  - { call: "*.renameTo", weakness: path-traversal }
  - call: ObjectInputStream().{readObject,readUnshared}
    argument: receiver
    when: { not: { any: [{ of: receiver, marked: filtered }, { of: receiver, kind: instance }] } }
    weakness: unsafe-deserialization
  - { call: XMLDecoder, weakness: unsafe-deserialization }
sanitisers:
  - { call: "*.substring", when: { of: receiver, kind: input, test: cuts-at-last-separator }, clears: [path-traversal] }
  - { call: "{File,Path}().{getName,getFileName}", clears: [path-traversal] }
  - call: Base64.*().{encode,encodeToString} DatatypeConverter.printBase64Binary BASE64Encoder().encode
    when: { not: { spelled: Decoder } }
    clears: [xss, sql-injection, xpath-injection, command-injection, path-traversal, ssrf, open-redirect]
summaries:
  - { call: Path().startsWith, builtin: lies-within }
  - { call: "*.startsWith", when: { matches: '^Path\(\)$' }, builtin: lies-within }
  - { call: "*.{getCanonicalPath,getCanonicalFile,toRealPath} Path().normalize", resolves: true, from: receiver }
  - { call: File Paths.get Path.of FileSystem*.getPath, joins: / }
  - { call: "Path().{resolve,resolveSibling,relativize}", passes: all }
  - call: "*.{toPath,toFile,toAbsolutePath,getAbsolutePath,getAbsoluteFile,getParentFile} {File,Path}().{getPath,getParent,toURI,toUri}"
    passes: all
    from: receiver
  # What wraps the response's stream is still the response.
  - call: PrintWriter PrintStream OutputStreamWriter BufferedWriter BufferedOutputStream DataOutputStream GZIPOutputStream
    when: { matches: '^response\.' }
    returns: 0
  - call: >-
      {ByteArray,Object,Buffered,Data,Pushback,GZIP,Inflater}InputStream InputStreamReader BufferedReader LineNumberReader
      StringReader CharArrayReader Scanner ByteBuffer.wrap CharBuffer.wrap
    passes: all
    from: 0
  - { call: "*.{read,readFully}", when: { kind: container, all: [{ of: receiver, kind: input }] }, fills: 0 }
  - { call: "*.transferTo", when: { matches: '^(ByteArrayOutputStream|StringWriter)\(\)$' }, fills: 0 }
  - {
      call: "Base64.*().decode DatatypeConverter.{parseBase64Binary,parseHexBinary} BASE64Decoder().decodeBuffer HexFormat*.parseHex",
      decodes: true,
    }
  - { call: "ZipFile().{entries,stream}", builtin: archive-entries }
  - { call: ObjectInputStream().setObjectInputFilter, marks: filtered }
  # The JDK refuses a separator in a temporary file's name.
  - call: >-
      {File,Files}.createTempFile Files.{createTempDirectory,probeContentType,size,exists,notExists,getLastModifiedTime}
      File().{exists,isFile,isDirectory,canRead,canWrite,lastModified} ZipFile().{getEntry,getJarEntry,getInputStream}
    passes: nothing
examples:
  path-traversal:
    fires:
      - new FileInputStream(new File("/srv", value));
      - new File("/srv", value).getCanonicalFile().delete();
      - new PrintWriter(new File("/srv/" + value));
      - Files.readString(new File("/srv", value).toPath());
      - Files.copy(request.getInputStream(), Path.of("/srv").resolve(value));
      - Path file = Paths.get("/srv").resolve(value); if (file.startsWith("/srv")) Files.delete(file);
      - new FileReader(new BufferedReader(new InputStreamReader(request.getInputStream())).readLine());
      - byte[] name = new byte[64]; request.getInputStream().read(name); new FileReader(new String(name, UTF_8));
      - new FileReader(new String(Base64.getDecoder().decode(Base64.getEncoder().encode(value.getBytes()))));
      - ZipEntry entry; while ((entry = zip.getNextEntry()) != null) new FileOutputStream(new File(folder, entry.getName()));
      - new ZipFile(upload).stream().forEach(entry -> Files.createFile(Path.of("/srv", entry.getName())));
      - var all = new JarFile(upload).entries(); while (all.hasMoreElements()) new FileOutputStream(all.nextElement().getName());
    quiet:
      - |
        Path file = Paths.get("/srv").resolve(value).normalize();
        if (!file.startsWith("/srv")) return;
        Files.readAllBytes(file);
      - |
        File file = new File(folder, zip.getNextEntry().getName());
        if (!file.getCanonicalPath().startsWith(folder.getCanonicalPath() + File.separator)) throw new IOException();
        new FileOutputStream(file);
      - new FileInputStream(new File("/srv", new File(value).getName()));
      - Files.copy(new ByteArrayInputStream(value.getBytes()), Path.of("/srv/notes"));
      - Files.delete(Files.createTempFile(value, ".tmp"));
      - new Scanner(value).nextLine();
  unsafe-deserialization:
    fires:
      - new ObjectInputStream(request.getInputStream()).readObject();
      - new ObjectInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(value))).readObject();
      - new XMLDecoder(request.getInputStream()).readObject();
    quiet:
      - new ObjectInputStream(new FileInputStream("state.bin")).readObject();
      - var in = new ObjectInputStream(request.getInputStream()); in.setObjectInputFilter(ALLOWED); in.readObject();
