"""Marks, axes and text, laid out and sent to a renderer. Nothing here knows of fits."""
