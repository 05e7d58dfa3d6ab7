library: streamlit
language: python
sources:
  - name: >-
      streamlit.{text_input,text_area,chat_input,file_uploader}()
      streamlit.sidebar.{text_input,text_area,file_uploader}() streamlit.query_params
examples:
  sql-injection:
    fires:
      - |-
        --- app.py
        import streamlit as st
        name = st.text_input("Name")
        cursor.execute(f"SELECT * FROM users WHERE name = '{name}'")
    quiet:
      - |-
        --- app.py
        import streamlit as st
        cursor.execute("SELECT * FROM users WHERE name = ?", [st.text_input("Name")])
