library: sqlalchemy
language: python
aliases:
  - { name: "sqlalchemy.sql sqlalchemy.sql.expression sqlalchemy.future", as: sqlalchemy }
  - name: "{sqlalchemy,sqlmodel}.select().{where,filter,filter_by,join,outerjoin,options,order_by,group_by,having,limit,offset,distinct}()"
    as: sqlalchemy.select()
records:
  - extends: "flask_sqlalchemy.SQLAlchemy().Model sqlalchemy.*.declarative_base() sqlalchemy.orm.DeclarativeBase sqlmodel.SQLModel"
sinks:
  - { call: "{sqlalchemy,sqlmodel,flask_sqlalchemy.SQLAlchemy()}.text", weakness: sql-injection, untraced: sql }
  - call: "{sqlalchemy,flask_sqlalchemy.SQLAlchemy()}.{literal_column,DDL} sqlalchemy.*.{prefix_with,suffix_with}"
    weakness: sql-injection
sanitisers:
  - { call: "*.identifier_preparer.{quote,quote_identifier}", clears: [sql-injection] }
summaries:
  - call: "*.query.{all,first,one,get,get_or_404,first_or_404,filter,filter_by,order_by,join,options,paginate}"
    loads: { in: database }
  - call: >-
      *.{session,db}.query $session.query $db.query sqlalchemy.*().query {sqlalchemy,sqlmodel}.select
      flask_sqlalchemy.SQLAlchemy().{select,get_or_404}
    when: { test: names-class }
    loads: { in: database, under: 0 }
  - { call: "{sqlalchemy,flask_sqlalchemy}*().get", when: { test: names-class }, loads: { in: database, under: 0 } }
  # Values in an expression are bound as parameters.
  - call: >-
      {sqlalchemy,sqlmodel,flask_sqlalchemy.SQLAlchemy()}.{select,insert,update,delete,and_,or_,not_,asc,desc,cast,literal,bindparam,column,table}
      sqlalchemy.*.{where,values,params,bindparams,order_by,group_by,limit,offset}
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
    quiet:
      - |-
        from sqlalchemy import select
        db.execute(select(User).where(User.name.ilike(f"%{value}%")).order_by(value))
      - |-
        from sqlalchemy import text
        db.execute(text("SELECT * FROM t WHERE a = :a").bindparams(a=value))
