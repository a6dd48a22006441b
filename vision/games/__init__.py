"""One subpackage for each game: its watcher, which turns scenes into plays."""
