"""Pictures of trees, and the files that hold them.

`layout` decides where each piece of a tree goes, and `figure` turns that into a `scene` of lines,
shapes and text. `pdf`, `png`, `svg` and `tikz` each paint a scene in one format.
"""
