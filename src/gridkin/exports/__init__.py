"""A cube's generations as files for other programs, and for people: `stills` writes one, and `movies` many."""
