"""What a release holds, and how to read one of any format."""
