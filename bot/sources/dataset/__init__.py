"""The public dataset: Parquet in and out."""
