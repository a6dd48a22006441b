"""Teaching a board in the browser, and the shelf of taught boards."""
