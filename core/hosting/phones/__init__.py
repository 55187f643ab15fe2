"""The light page on which a class votes. It is served beside the app, since a Streamlit session is too heavy."""
