"""The demo: a whole exam, sat by a simulated class."""
