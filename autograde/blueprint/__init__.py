"""Blueprints: from an instructor's TOML to the questions of an exam."""
