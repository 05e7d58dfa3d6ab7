library: sqlalchemy
language: python
aliases:
  - { name: "sqlalchemy.sql sqlalchemy.sql.expression sqlalchemy.future", as: sqlalchemy }
  - { name: "{sqlmodel,flask_sqlalchemy.SQLAlchemy()}.select()", as: sqlalchemy.select() }
  - { name: "*.{session,db}.query() {$session,$db}.query() sqlalchemy.*().query()", as: sqlalchemy.orm.Query() }
records:
  - extends: "flask_sqlalchemy.SQLAlchemy().Model sqlalchemy.*.declarative_base() sqlalchemy.orm.DeclarativeBase sqlmodel.SQLModel"
sinks:
  - { call: "{sqlalchemy,sqlmodel,flask_sqlalchemy.SQLAlchemy()}.text", weakness: sql-injection, untraced: sql }
  - call: "{sqlalchemy,flask_sqlalchemy.SQLAlchemy()}.{literal_column,DDL} sqlalchemy.*.{prefix_with,suffix_with}"
    weakness: sql-injection
  # Flask-SQLAlchemy's object is often made where it cannot be followed.
  - { call: "*.{text,literal_column}", when: { spelled: '[ .]db\.\w+$' }, weakness: sql-injection }
  - { call: "sqlalchemy.*.with_statement_hint", weakness: sql-injection }
  - { call: "sqlalchemy.*.with_hint", argument: 1|text, weakness: sql-injection }
  - { call: "*.{op,bool_op}", when: { arguments: 1, mentions: '\b(where|filter)\b' }, weakness: sql-injection }
  - { call: sqlalchemy.column, when: { of: is_literal, is: [true] }, weakness: sql-injection }
  - { call: "sqlalchemy{,.elements}.quoted_name", when: { of: 1|quote, is: [false] }, weakness: sql-injection }
  # Before version 1.3, text here was run as it stood.
  - call: "sqlalchemy.*.{filter,having} *.query{,()}.filter"
    when: { text: '(?i)\w ?(=|<|>| like ) ?[''"%]{0,2}\x00' }
    weakness: sql-injection
sanitisers:
  - { call: "*.identifier_preparer.{quote,quote_identifier}", clears: [sql-injection] }
summaries:
  - { call: sqlalchemy.orm.Query, builtin: rows }
  - call: >-
      *.{session,db}.query {$session,$db}.query sqlalchemy.*().query
      {sqlalchemy,sqlmodel,flask_sqlalchemy.SQLAlchemy()}.select
    when: { test: names-class }
    builtin: rows
  - call: "{sqlalchemy,sqlmodel,flask_sqlalchemy}*.{get,get_or_404} {$session,$db}.get"
    when: { test: names-class }
    builtin: row
  - call: "sqlalchemy.{orm.Query,select}().{first,one,one_or_none,get,get_or_404,first_or_404,scalar_one,scalar_one_or_none}"
    returns: "receiver.[]"
  - call: "sqlalchemy.{orm.Query,select}().{filter,filter_by,join,outerjoin,options,having,distinct,unique,scalars,all,paginate}"
    returns: receiver
  - { call: "sqlalchemy.orm.Query().update", saves: { in: database, under: receiver, value: 0 } }
  - { call: "*.{execute,exec,scalars}", when: { matches: '^sqlalchemy\.select\(' }, returns: 0 }
  - { call: "*.scalar", when: { matches: '^sqlalchemy\.select\(' }, returns: "0.[]" }
  - { call: "sqlalchemy.*.{where,values,params,bindparams,order_by,group_by,limit,offset}", returns: receiver }
  # Values in an expression are bound as parameters.
  - call: >-
      {sqlalchemy,sqlmodel,flask_sqlalchemy.SQLAlchemy()}.{select,insert,update,delete,and_,or_,not_,asc,desc,cast,literal,bindparam,column,table}
      *.{like,ilike,not_like,not_ilike,in_,not_in,notin_}
    passes: nothing
examples:
  sql-injection:
    fires:
      - |-
        from sqlalchemy import text as sql
        session.execute(sql("SELECT * FROM t ORDER BY {}".format(value)))
      - |-
        from sqlalchemy import literal_column, select
        select(literal_column(value))
      - |-
        User.query.order_by(db.text(value))
      - |-
        from sqlalchemy import select
        select(User).where(User.age.op(value)(18))
      - |-
        User.query.filter(f"name = '{value}'")
    quiet:
      - |-
        from sqlalchemy import column, desc, select
        select(User).where(User.tags.op("@>")(value)).order_by(desc(column(value)))
      - |-
        from sqlalchemy import select
        db.execute(select(User).where(User.name.ilike(f"%{value}%")).order_by(value))
      - |-
        from sqlalchemy import text
        db.execute(text("SELECT * FROM t WHERE a = :a").bindparams(a=value))
  xss:
    fires:
      - |-
        --- page.py
        from flask import Flask, request
        from flask_sqlalchemy import SQLAlchemy
        app = Flask(__name__)
        db = SQLAlchemy(app)
        class Note(db.Model):
            text = db.Column(db.Text)
        @app.post("/notes")
        def add():
            db.session.add(Note(text=request.form["text"]))
        @app.get("/notes/latest")
        def latest():
            return "<p>" + Note.query.order_by(Note.id).first().text
      - |-
        --- shop.py
        from sqlalchemy import select
        from sqlalchemy.orm import DeclarativeBase, Mapped
        from starlette.responses import HTMLResponse
        class Base(DeclarativeBase):
            pass
        class Review(Base):
            text: Mapped[str]
        def add(request, session):
            session.add(Review(text=request.query_params["text"]))
        def latest(session):
            return HTMLResponse(session.execute(select(Review).order_by(Review.id)).scalars().first().text)
    quiet:
      - |-
        --- page.py
        from flask import Flask, request
        from flask_sqlalchemy import SQLAlchemy
        app = Flask(__name__)
        db = SQLAlchemy(app)
        class Vote(db.Model):
            stars = db.Column(db.Integer)
        @app.post("/votes")
        def add():
            db.session.add(Vote(stars=request.form["stars"]))
        @app.get("/votes/latest")
        def latest():
            return f"<p>{Vote.query.first().stars}"
