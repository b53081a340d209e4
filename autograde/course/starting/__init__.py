"""The ways in which a draft begins: from a preset, the bank, files, an exam or another draft."""
