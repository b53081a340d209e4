"""LTI 1.3: launches from a learning system, its roster, and marks for its gradebook."""
