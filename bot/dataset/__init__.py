"""The public dataset in and out, and generated demo data."""
