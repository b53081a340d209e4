"""The tasks that the studio's pages start as jobs. They name pages, but use no Flask."""
