"""Structural roles of nodes."""
