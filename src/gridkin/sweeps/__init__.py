"""A study as a user writes it, the runs that it asks for, and statistics over them."""
