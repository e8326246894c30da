"""What the rest of Usher may ask of a language: `protocol.Language`, and a file for each part."""
