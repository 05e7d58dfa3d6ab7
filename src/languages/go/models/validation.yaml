library: identifiers, casts and validators
language: go
sanitisers:
  - { call: "{uuid,ulid}.MustParse uuid.FromStringOrNil", clears: all, throws: true }
  - call: >-
      cast.To{Int,Int32,Int64,Uint,Uint32,Uint64,Float64,Bool,Time,Duration,IntSlice} gconv.{Int,Int64,Uint,Float64,Bool}
      slug.{Make,MakeLang} uuid.{NewSHA1,NewMD5}
    clears: all
  # What wraps text, as json.Number and gjson.Result do, has methods that make a number of it.
  - call: "*.{,Must}{Int,Int32,Int64,Uint,Uint32,Uint64,Float,Float64,Bool}"
    when: { of: receiver, kind: input, arguments: 0 }
    clears: all
checks:
  - call: govalidator.Is{Alpha,Alphanumeric,Numeric,Int,Float,Hexadecimal,UUID,UUIDv4,MongoID} semver.IsValid slug.IsSlug
    tests: all
summaries:
  - call: uuid.{Parse,ParseBytes,FromString} ulid.{Parse,ParseStrict} xid.FromString semver.{NewVersion,Parse} language.Parse decimal.NewFromString
    builtin: parsed
  - {
      call: "cast.{ToString,ToStringSlice} gconv.String com.{ToStr,StrTo} lo.{ToPtr,FromPtr,Uniq,Compact,Filter,Must} aws.{String,ToString,StringValue}",
      returns: 0,
    }
  - { call: "strcase.{ToSnake,ToCamel,ToLowerCamel,ToKebab}", passes: all }
  - { call: "lo.Contains funk.{Contains,ContainsString} com.IsSliceContainsStr", as_method: includes }
examples:
  sql-injection:
    fires: ['db.Query("SELECT * FROM t ORDER BY " + cast.ToString(value))']
    quiet:
      - db.Query(fmt.Sprint("SELECT * FROM t LIMIT ", gjson.Get(value, "limit").Int()))
      - db.Query(fmt.Sprint("SELECT * FROM t LIMIT ", cast.ToInt(value)))
      - |
        if _, err := uuid.Parse(value); err != nil { return }
        db.Query("SELECT * FROM t WHERE id = '" + value + "'")
      - |
        if !govalidator.IsAlpha(value) { return }
        db.Query("SELECT * FROM t ORDER BY " + value)
