"""What is measured in a history: for each recorded generation, and for the run."""
