"""Answer types. A field says how one sort of answer is read, credited and offered.

`base.Field` is the protocol, and `types/` has a module for each type. No other code asks which
type a field is.
"""
