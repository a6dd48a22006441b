"""What the box and the hub share: languages, the guard, event streams and the server."""
