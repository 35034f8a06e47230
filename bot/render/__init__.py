"""Values in, a Reply out."""
