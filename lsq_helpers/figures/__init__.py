"""The book's figures: one theme, and one module of drawings for each chapter.

A chapter imports its own, as in ``from lsq_helpers.figures import best_line as draw``.
"""
