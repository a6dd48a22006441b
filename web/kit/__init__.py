"""The print-and-play kit: both games drawn as PDFs from their board files. See docs/kit.md."""
