library: guava
language: java
sinks:
  - {
      call: "Files.{asByteSource,asCharSource,asByteSink,asCharSink,toByteArray,readLines,newReader,newWriter,touch,createParentDirs}",
      weakness: path-traversal,
    }
  - { call: Files.write, argument: 1, when: { of: 1, matches: '^File\(\)$' }, weakness: path-traversal }
  - { call: "Hashing.{md5,sha1}().{hashString,hashBytes}", when: { test: hashes-secret }, weakness: weak-hash }
sanitisers:
  - { call: "{HtmlEscapers,XmlEscapers}.*.escape", clears: [xss] }
  - {
      call: "UrlEscapers.{urlPathSegmentEscaper,urlFormParameterEscaper}().escape",
      clears: [xss, ssrf, open-redirect, path-traversal],
    }
  - { call: "Files.{getFileExtension,getNameWithoutExtension}", clears: [path-traversal] }
  - { call: "{Ints,Longs,Doubles}.tryParse", clears: all }
checks:
  - { call: Strings.isNullOrEmpty, tests: all }
summaries:
  - { call: "Immutable{List,Set}.of Lists.newArrayList Sets.newHashSet", makes: items }
  - { call: "Immutable{List,Set}.copyOf Lists.newLinkedList", makes: list }
  - { call: ImmutableMap.of, builtin: map }
  - { call: "Maps.{newHashMap,newLinkedHashMap} ImmutableMap.copyOf", makes: record }
  - { call: "Preconditions.{checkArgument,checkState}", builtin: asserts }
  - { call: "Preconditions.checkNotNull Strings.{nullToEmpty,emptyToNull}", returns: 0 }
  - { call: MoreObjects.firstNonNull, builtin: either }
  - { call: "Joiner.*.join Splitter.*.{split,splitToList} ByteStreams.toByteArray CharStreams.toString", passes: all }
  - { call: "Iterables.{getFirst,getLast,getOnlyElement}", returns: "0.[]" }
  - { call: BaseEncoding.*.decode, decodes: true }
  - { call: "Hashing.{md5,sha1}().{hashString,hashBytes}", produces: digest }
  - { call: "Hashing.*.{hashString,hashBytes,putString}", passes: nothing }
examples:
  path-traversal:
    fires:
      - Files.asCharSource(new File(Joiner.on("/").join("srv", Strings.nullToEmpty(value))), UTF_8).read();
    quiet:
      - Preconditions.checkArgument(ImmutableSet.of("a", "b").contains(value)); Files.toByteArray(new File("/srv", value));
      - Files.toByteArray(new File("/cache", Hashing.sha256().hashString(value, UTF_8).toString()));
  xss:
    quiet:
      - response.getWriter().print(HtmlEscapers.htmlEscaper().escape(value));
  weak-hash:
    fires:
      - Hashing.md5().hashString(password, UTF_8);
