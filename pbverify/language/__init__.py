"""The proof language: from the text of a `.proof` file to typed terms, and back to text."""
