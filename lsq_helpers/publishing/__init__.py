"""Turning the book's sources into a site, PDFs and handouts, in English and in Chinese."""
