"""Questions and marks as people read them in any medium: sentences, spreadsheets, the report."""
