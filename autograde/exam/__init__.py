"""The exam folder's database: every issued paper, then every answer and correction."""
