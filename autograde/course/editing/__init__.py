"""Editing a draft in forms, while its blueprint stays a TOML file that people can read."""
