"""The frame loop, and what is made from its frames: replays and recordings."""
