"""Brine's own stand-ins for the parts of Salt that extensions import most. This is not Salt."""
