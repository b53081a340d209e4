"""The rules of an online exam, which the web service calls. Nothing here knows of HTTP."""
