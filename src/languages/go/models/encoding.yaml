library: encoding
language: go
aliases:
  - { name: "{json,xml,gob,yaml,toml,jsoniter,sonic,msgpack}.NewDecoder()", as: decoder }
sanitisers:
  - { call: hex.EncodeToString, clears: all }
  - call: "{base64,base32}.*.EncodeToString"
    clears:
      [
        sql-injection,
        command-injection,
        argument-injection,
        code-injection,
        template-injection,
        ldap-injection,
        xpath-injection,
        path-traversal,
        ssrf,
        xss,
        open-redirect,
      ]
  # It writes <, > and & as escapes.
  - { call: "json.{Marshal,MarshalIndent} xml.{Marshal,MarshalIndent}", clears: [xss] }
summaries:
  - { call: "{json,xml,gob,yaml,toml,jsoniter,sonic,msgpack}.NewDecoder json.RawMessage yaml.Marshal", passes: all }
  - call: decoder.Decode
    when: { matches: &anything '^(any|bson\.[MD])\(\)$', test: from-request }
    fills: 0
    reads: request.Document
  - { call: "decoder.{Decode,DecodeElement}", fills: 0 }
  - call: "{json,yaml,jsoniter,sonic}.Unmarshal"
    when: { of: 1, matches: *anything, test: from-request }
    fills: 1
    reads: request.Document
  - {
      call: "{json,xml,yaml,toml,jsoniter,sonic,msgpack,proto,protojson}.Unmarshal mapstructure.{Decode,WeakDecode}",
      fills: 1,
    }
  - { call: "copier.{Copy,CopyWithOption}", fills: 0 }
  - { call: "gjson.{Get,GetBytes,Parse,ParseBytes}", passes: part, from: 0 }
  - { call: "{base64,base32}.*.DecodeString hex.DecodeString", decodes: true }
  - { call: base64.NewDecoder, decodes: true, from: 1 }
examples:
  sql-injection:
    fires:
      - |
        var body struct{ Name string }
        json.NewDecoder(r.Body).Decode(&body)
        db.Exec("DELETE FROM t WHERE name = " + body.Name)
      - |
        var rows []struct{ Name string }
        data, _ := io.ReadAll(r.Body)
        xml.Unmarshal(data, &rows)
        for _, row := range rows { db.Exec("DELETE FROM t WHERE name = " + row.Name) }
      - |
        name, _ := base64.URLEncoding.DecodeString(value)
        db.Exec("DELETE FROM t WHERE name = " + string(name))
    quiet:
      - |
        var body struct{ ID int }
        json.NewDecoder(r.Body).Decode(&body)
        db.Exec(fmt.Sprintf("DELETE FROM t WHERE id = %v", body.ID))
      - db.Exec("DELETE FROM t WHERE name = '" + hex.EncodeToString([]byte(value)) + "'")
