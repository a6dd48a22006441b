"""Past matches and their exports."""
