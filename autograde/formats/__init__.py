"""A module for each thing that is written. They read stored questions, and never solve one."""
