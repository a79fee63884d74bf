"""All that the dashboard decides. Its pages lay out what this gives them, and its scripts draw it."""
