library: jpa
language: java
# With Hibernate, which adds to its methods.
aliases:
  - { name: "*.getCriteriaBuilder()", as: CriteriaBuilder() }
  - { name: "*.{createEntityManager,getEntityManager,getCurrentSession,openSession}()", as: EntityManager() }
records:
  - { decorated: Entity Embeddable MappedSuperclass }
sinks:
  - call: "*.{createQuery,createNativeQuery,createSQLQuery,createSelectionQuery,createMutationQuery,createNativeMutationQuery}"
    when:
      not: { any: [{ kind: instance }, { matches: Criteria }] }
      any: [{ kind: sql }, { text: '(?i)^\s{0,40}from\s' }, { spelled: '(?i)entity_?manager|session|\bem\.|Handle\(' }]
    untraced: sql
    weakness: sql-injection
  - {
      call: "Restrictions.sqlRestriction Projections.{sqlProjection,sqlGroupProjection} CriteriaBuilder().function",
      weakness: sql-injection,
    }
  - { call: "{HibernateTemplate,getHibernateTemplate}().{find,bulkUpdate,iterate}", weakness: sql-injection }
  - { call: "*.{createStoredProcedureQuery,createStoredProcedureCall}", weakness: sql-injection }
  - { call: "*.createFilter", when: { spelled: "(?i)session|entity_?manager" }, argument: 1, weakness: sql-injection }
  # Querydsl binds the values that follow a template.
  - { call: "Expressions.{string,boolean}Template", weakness: sql-injection }
  - {
      call: "Expressions.{number,date,dateTime,comparable,simple}Template Expressions.template",
      argument: 1,
      weakness: sql-injection,
    }
  # Panache takes the end of a query.
  - call: "*.{find,list,stream,count,delete}"
    when: { text: '(?i)\w (=|like) ''%?\x00|order by \x00' }
    weakness: sql-injection
summaries:
  - { call: "{EntityManager,Session}().{persist,merge,save,saveOrUpdate}", saves: { in: database, value: 0 } }
  - { call: "EntityManager().{find,getReference}", loads: { in: database, under: 0 } }
  - call: >-
      CriteriaBuilder().{equal,notEqual,like,notLike,literal,greaterThan,lessThan,between}
      Restrictions.{eq,ne,like,ilike,in} *.{setParameter,setParameterList}
    passes: nothing
examples:
  sql-injection:
    fires:
      - em.createQuery("from User where name = '" + value + "'");
      - factory.getCurrentSession().createNativeQuery(value);
      - criteria.add(Restrictions.sqlRestriction("name = '" + value + "'"));
      - |-
        Expressions.booleanTemplate("tags @> '" + value + "'");
      - |-
        Person.list("name = '" + value + "'");
    quiet:
      - |-
        Expressions.booleanTemplate("tags @> {0}", value);
      - |-
        Person.list("name = ?1", value);
      - em.createQuery("from User where name = :name").setParameter("name", value);
      - CriteriaBuilder build = em.getCriteriaBuilder(); em.createQuery(query.where(build.equal(root.get("name"), value)));
