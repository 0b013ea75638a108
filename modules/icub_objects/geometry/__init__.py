"""Boxes, crops and the views that flow through the chain."""
