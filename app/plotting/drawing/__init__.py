"""Marks, axes and text, laid out on a canvas. Nothing here knows of fits.

matplotlib's Axes spends over 10 ms on the artists of even a prepared plot, which is more than the
rest of a request. This package takes a tenth of that.
"""
