"""Stand-ins for the libraries that Salt bundles."""
