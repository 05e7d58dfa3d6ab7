library: gradio
language: python
summaries:
  - { call: "gradio.Interface gradio.*().{click,submit,change,input,blur,then,success}", registers: true }
examples:
  command-injection:
    fires:
      - |-
        --- app.py
        import os
        import gradio as gr
        def train(name, epochs):
            os.system(f"train --name {name}")
        gr.Button().click(train, [gr.Textbox(), gr.Slider()])
    quiet:
      - |-
        --- app.py
        import gradio as gr
        def show(name, report):
            open("/srv/" + report)
        gr.Interface(fn=show, inputs=[gr.Textbox(), gr.Dropdown(REPORTS)])
