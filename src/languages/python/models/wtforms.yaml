library: wtforms
language: python
sources:
  - name: >-
      wtforms*.{StringField,TextAreaField,HiddenField,URLField,SearchField,PasswordField,EmailField}().data
      {wtforms,flask_wtf}*.{FileField,MultipleFileField}().data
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
    quiet:
      - |-
        from wtforms import Form, SelectField
        class Pick(Form):
            report = SelectField(choices=REPORTS)
        open("/srv/" + Pick(request.form).report.data)
