"""Making each student's paper and storing it. Nothing here prints one."""
