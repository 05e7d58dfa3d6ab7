library: django-rest-framework
language: python
aliases:
  - { name: "rest_framework.*().request", as: request }
sources:
  - { name: "rest_framework.*().validated_data", text_fields: '\.(Char|Text|URL|File|Image|JSON|Dict)Field\(\)$' }
  - { name: "rest_framework.*().initial_data", many: true, structured: true }
summaries:
  - { call: "rest_framework.response.Response rest_framework.reverse.reverse", passes: nothing }
examples:
  ssrf:
    fires:
      - |-
        --- api.py
        import requests
        from rest_framework import serializers
        class Hook(serializers.Serializer):
            url = serializers.URLField()
            def create(self, validated_data):
                requests.get(validated_data["url"])
      - |-
        --- api.py
        import requests
        from rest_framework import serializers
        class Hook(serializers.Serializer):
            url = serializers.URLField()
            def validate_url(self, value):
                requests.head(value)
      - |-
        --- api.py
        import requests
        from rest_framework import generics, serializers
        class Hook(serializers.Serializer):
            url = serializers.URLField()
        class Hooks(generics.GenericAPIView):
            serializer_class = Hook
            def post(self, request):
                serializer = self.get_serializer(data=request.data)
                requests.get(serializer.validated_data["url"])
    quiet:
      - |-
        --- api.py
        import requests
        from rest_framework import serializers
        class Hook(serializers.Serializer):
            url = serializers.ChoiceField(choices=URLS)
            def validate(self, attrs):
                requests.get(attrs["url"])
  command-injection:
    fires:
      - |-
        --- api.py
        import os
        from django.db import models
        from rest_framework import serializers, viewsets
        class Printer(models.Model):
            queue = models.CharField()
            def pause(self):
                os.system("cupsdisable " + self.queue)
        class PrinterSerializer(serializers.ModelSerializer):
            class Meta:
                model = Printer
                fields = ["queue"]
        class Printers(viewsets.ModelViewSet):
            serializer_class = PrinterSerializer
  path-traversal:
    quiet:
      - |-
        --- api.py
        from django.db import models
        from rest_framework import serializers, viewsets
        class Export(models.Model):
            path = models.CharField()
            def read(self):
                open(self.path)
        class ExportSerializer(serializers.ModelSerializer):
            class Meta:
                model = Export
                fields = ["path"]
        class Exports(viewsets.ReadOnlyModelViewSet):
            serializer_class = ExportSerializer
