"""What several studies measure in the same way."""
