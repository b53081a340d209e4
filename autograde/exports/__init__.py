"""Questions for other systems. `formats/` has a module for each; the rest is what they share."""
