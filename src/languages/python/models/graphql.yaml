library: graphql
language: python
aliases:
  - { name: "graphql.ResolveInfo().context graphql.ResolveInfo().context.request", as: request }
parameters:
  - decorated: "strawberry.{field,mutation,subscription}"
    type: "strawberry.Info strawberry.types.Info"
    is: graphql.ResolveInfo()
  - { decorated: "strawberry.{field,mutation,subscription}" }
examples:
  sql-injection:
    fires:
      - |-
        --- schema.py
        import strawberry
        @strawberry.type
        class Query:
            @strawberry.field
            def books(self, author: str):
                cursor.execute(f"SELECT * FROM books WHERE author = '{author}'")
      - |-
        --- schema.py
        import graphene
        class Query(graphene.ObjectType):
            def resolve_books(root, info, author):
                cursor.execute(f"SELECT * FROM books WHERE author = '{author}'")
      - |-
        --- schema.py
        from ariadne import QueryType
        query = QueryType()
        @query.field("books")
        def books(_, info, author):
            cursor.execute(f"SELECT * FROM books WHERE author = '{author}'")
    quiet:
      - |-
        --- schema.py
        import strawberry
        @strawberry.type
        class Query:
            @strawberry.field
            def books(self, limit: int):
                cursor.execute(f"SELECT * FROM books LIMIT {limit}")
      - |-
        --- schema.py
        import graphene
        class Query(graphene.ObjectType):
            books = graphene.List(Book, limit=graphene.Int())
            def resolve_books(root, info, limit):
                cursor.execute(f"SELECT * FROM books LIMIT {limit}")
