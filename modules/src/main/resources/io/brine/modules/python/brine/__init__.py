"""The helper process in which Brine runs the Python of a state tree."""
