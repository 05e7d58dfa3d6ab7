# What its decorators bind to a handler's parameters is worked out in handlers.ts.
library: nestjs
language: javascript
summaries:
  - { call: "class-transformer.{plainToInstance,plainToClass}", returns: 1 }
  - { call: "rxjs.{firstValueFrom,lastValueFrom}", returns: 0 }
examples:
  sql-injection:
    fires:
      - |-
        --- users.ts
        import { Controller, DefaultValuePipe, Get, Injectable, Query } from "@nestjs/common";
        import { Repository } from "typeorm";
        @Injectable()
        class Users {
          constructor(@InjectRepository(User) private readonly users: Repository<User>) {}
          sorted(by: string) { return this.users.createQueryBuilder("u").orderBy(by).getMany(); }
        }
        @Controller("users")
        export class UsersController {
          constructor(private readonly users: Users) {}
          @Get()
          list(@Query("by", new DefaultValuePipe("id")) by: string) { return this.users.sorted(by); }
        }
    quiet:
      - |-
        --- users.ts
        export class UsersController {
          @Get(":id")
          show(@Param("id", ParseUUIDPipe) id: string) { return db.query(`SELECT * FROM users WHERE id = '${id}'`); }
        }
  xss:
    fires:
      - |-
        --- hello.ts
        import { Get, Query } from "@nestjs/common";
        export class Hello {
          @Get()
          greet(@Query("name") name: string) { return `<h1>${name}</h1>`; }
        }
    quiet:
      - |-
        --- hello.ts
        import { Get, Query } from "@nestjs/common";
        export class Hello {
          @Get()
          greet(@Query("name") name: string) { return { name }; }
        }
  ssrf:
    fires:
      - |-
        --- preview.ts
        import { HttpService } from "@nestjs/axios";
        export class Preview {
          constructor(private http: HttpService) {}
          @Get()
          show(@Query("url") url: string) { return this.http.get(url); }
        }
