library: aws
language: python
sources:
  - name: >-
      {gatewayEvent,$event}.{queryStringParameters,pathParameters}
      gatewayEvent.{headers,multiValueQueryStringParameters}
    many: true
  - { name: "gatewayEvent.{body,rawQueryString}" }
sinks:
  - { call: "boto3*.{client,resource}", when: { of: verify, is: [false] }, weakness: tls-unverified }
  - { call: "boto3*.client().upload_file", argument: 0|Filename, weakness: path-traversal }
  - { call: "boto3*.client().download_file", argument: 2|Filename, weakness: path-traversal }
summaries:
  - { call: "boto3*.generate_presigned_url", passes: nothing }
examples:
  path-traversal:
    fires:
      - |-
        import boto3
        boto3.client("s3").download_file(BUCKET, value, "/tmp/" + value)
    quiet:
      - |-
        import boto3
        boto3.client("s3").download_file(BUCKET, value, "/tmp/download")
  tls-unverified:
    fires:
      - |-
        import boto3
        boto3.client("s3", verify=False)
      - |-
        import boto3
        boto3.Session().resource("s3", verify=False)
