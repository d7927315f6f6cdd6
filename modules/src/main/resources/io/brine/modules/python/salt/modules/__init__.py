"""Stand-ins for the execution modules that extensions import directly."""
