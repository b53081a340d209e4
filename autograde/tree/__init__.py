"""Game trees, their labels, their notation and the conventions of searching them."""
