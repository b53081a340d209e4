"""Reading scanned worksheets. It needs the `scan` extra."""
