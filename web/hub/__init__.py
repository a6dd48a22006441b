"""The hub's site: the teacher's pages, the projector view, and the tables that it hosts."""
