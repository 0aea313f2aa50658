"""Test vectors for other implementations. Their format is in schema.json.

inputs.py    chooses the inputs
contents.py  computes and certifies the outputs, and writes the files
"""
