"""Tables as people save them: rosters and answers in, spreadsheet-safe files out."""
