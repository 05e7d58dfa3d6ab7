library: wtforms
language: python
sources:
  - name: >-
      wtforms*.{StringField,TextAreaField,HiddenField,URLField,SearchField,PasswordField,EmailField}().data
      {wtforms,flask_wtf}*.{FileField,MultipleFileField}().data
summaries:
  - { call: "wtforms*.{StringField,HiddenField,SearchField}", when: { test: field-is-narrowed }, builtin: narrow-field }
examples:
  path-traversal:
    fires:
      - |-
        from flask_wtf import FlaskForm
        from flask_wtf.file import FileField
        class Upload(FlaskForm):
            photo = FileField()
        photo = Upload().photo.data
        photo.save("/srv/" + photo.filename)
      - |-
        from wtforms import Form, StringField, validators
        class Pick(Form):
            report = StringField("Report", [validators.Length(max=80)])
        open("/srv/" + Pick(request.form).report.data)
    quiet:
      - |-
        from wtforms import Form, StringField, validators
        class Pick(Form):
            report = StringField("Report", [validators.Regexp("^[a-z]+$")])
        open("/srv/" + Pick(request.form).report.data)
      - |-
        from wtforms import Form, SelectField
        class Pick(Form):
            report = SelectField(choices=REPORTS)
        open("/srv/" + Pick(request.form).report.data)
