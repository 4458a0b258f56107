"""Find visual concepts from a description of their parts and relations."""
