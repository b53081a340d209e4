"""One layout gives one scene of lines, shapes and text; small painters turn it into files."""
