"""Trees made to order: the cut pattern first, the values second."""
