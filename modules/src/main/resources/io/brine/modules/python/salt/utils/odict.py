"""Ordered mappings."""

from collections import OrderedDict

__all__ = ["OrderedDict"]
