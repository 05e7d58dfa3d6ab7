library: torch
language: python
sinks:
  - { call: torch.load, when: { of: weights_only, is: [false] }, weakness: unsafe-deserialization }
  - { call: torch.load, when: { not: { of: weights_only, is: [false] } }, picks: location, weakness: path-traversal }
  - { call: torch.save, argument: 1|f, weakness: path-traversal }
  - { call: torch.hub.load, weakness: code-injection }
  - call: "transformers.*.from_pretrained sentence_transformers.SentenceTransformer datasets.load_dataset"
    when: { of: trust_remote_code, is: [true] }
    weakness: code-injection
examples:
  code-injection:
    fires:
      - |-
        from transformers import AutoModel
        AutoModel.from_pretrained(value, trust_remote_code=True)
    quiet:
      - |-
        from transformers import AutoModel
        AutoModel.from_pretrained(value)
  unsafe-deserialization:
    fires:
      - |-
        import torch
        torch.load(value, weights_only=False)
  path-traversal:
    fires:
      - |-
        import torch
        torch.load("/srv/models/" + value)
      - |-
        import torch
        torch.save(weights, "/srv/models/" + value)
