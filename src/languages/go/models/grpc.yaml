# The methods of a gRPC service, and gqlgen's resolvers, are found in seeds.ts.
library: gRPC, Connect and gqlgen
language: go
aliases:
  - { name: "connect.{BidiStream,ClientStream}()", as: connect.Stream() }
sources:
  - name: >-
      grpc.ServerStream().Recv() metadata.{FromIncomingContext,ValueFromIncomingContext}()
      connect.Request().{Msg,Header()} connect.Stream().{Receive,Msg,RequestHeader}()
    many: true
summaries:
  - { call: "status.{Error,Errorf} connect.NewError", passes: nothing }
sinks:
  - { call: "grpc.{Dial,NewClient}", weakness: ssrf }
  - { call: grpc.DialContext, argument: 1, weakness: ssrf }
examples:
  path-traversal:
    fires:
      - |
        --- page.go
        package app
        import ("context"; "os"; pb "example.com/files/proto")
        type server struct { pb.UnimplementedFilesServer }
        func (s *server) Read(ctx context.Context, in *pb.ReadRequest) (*pb.File, error) { os.Open(in.GetName()) }
      - |
        --- page.go
        package app
        import ("os"; pb "example.com/files/proto")
        type server struct{}
        func (s *server) Upload(stream pb.Files_UploadServer) error {
          chunk, _ := stream.Recv()
          os.Create(chunk.Name)
        }
      - |
        --- page.go
        package app
        import ("context"; "os"; "connectrpc.com/connect")
        func (s *server) Read(ctx context.Context, in *connect.Request[ReadRequest]) error { os.Open(in.Msg.Name) }
      - |
        --- page.go
        package app
        import ("context"; "os")
        type queryResolver struct{}
        func (r *queryResolver) File(ctx context.Context, name string) (string, error) { os.Open(name) }
    quiet:
      - |
        --- page.go
        package app
        import ("context"; "os")
        type Options struct { Name string }
        type store struct{}
        func (s *store) Read(ctx context.Context, in *Options) error { os.Open(in.Name) }
  ssrf:
    fires:
      - grpc.NewClient(value)
      - grpc.DialContext(ctx, value)
